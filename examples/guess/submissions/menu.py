from random import randrange

name = input("Who is playing? ")
while True:
    choice = input("1) Rules\n2) Play\n3) Quit\n> ")
    if choice == "1":
        input("Find my number, from 1 to 20. Press Enter.")
    elif choice == "2":
        secret = randrange(20) + 1
        guess = int(input(f"First guess, {name}: "))
        while guess != secret:
            print(f"Your {guess} is", "smaller" if guess < secret else "bigger", "than my number.")
            guess = int(input("Guess again: "))
        print("Spot on!")
    elif choice == "3":
        break
