import random

secret = random.randrange(1, 20)
guess = int(input("Your guess: "))
while guess != secret:
    print("Higher." if secret > guess else "Lower.")
    guess = int(input("Your guess: "))
print("Correct!")
