race = input("Enter: ").lower()
if race.count("star") > race.count("shell"):
    print("INVINCIBLLLLE!")
elif race.count("shell") > race.count("star"):
    print("CRASH!")
else:
    print("Just drive.")
