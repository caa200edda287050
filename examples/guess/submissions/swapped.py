import random

secret = random.randint(1, 20)
guess = int(input("Your guess: "))
while guess != secret:
    print("Too low." if secret < guess else "Too high.")
    guess = int(input("Your guess: "))
print("Correct!")
