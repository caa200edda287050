import random

first, second = random.randrange(1, 13), random.randrange(1, 13)
print("Your card is", first)
call = input("Higher or lower (h/l)? ")
print("The next card is", second)
if (call == "h" and second > first) or (call == "l" and second < first):
    print("You win!")
else:
    print("Sorry, you lose.")
