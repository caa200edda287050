from items import outcome

print(outcome(input("What happened? ")))
