"""Says how a race went, from the stars and shells hidden in a sentence."""

letters = input("Enter: ").lower().replace(" ", "")
stars, shells = letters.count("star"), letters.count("shell")
if stars > shells:
    print("INVINCIBLLLLE!")
elif shells > stars:
    print("CRASH!")
else:
    print("Just drive.")
