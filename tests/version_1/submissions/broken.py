print "4"
