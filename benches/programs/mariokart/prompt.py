letters = input("Enter: ").lower().replace(" ", "")
lead = letters.count("star") - letters.count("shell")
if lead > 0:
    print("INVINCIBLLLLE!")
elif lead < 0:
    print("CRASH!")
else:
    print("Just drive.")
