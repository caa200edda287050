sentence = input("Enter: ")
sentence = sentence.replace(" ", "")
stars = sentence.count("star")
shells = sentence.count("shell")
if stars == shells:
    print("Just drive.")
elif stars > shells:
    print("INVINCIBLLLLE!")
else:
    print("CRASH!")
