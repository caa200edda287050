# A correct game. The tests edit it to plant one fault, or to give it another style.
import random
import sys
import time

VOWELS = ["a", "e", "i", "o", "u"]
PHRASE = "you shall not pass"
BILLS = [100, 50, 20, 10, 5, 1]
given = []


def gollum():
    vowel = input("Name a vowel, but not the last one: ").lower()
    fine = vowel in VOWELS and vowel not in given[-1:]
    given.append(vowel)
    return fine


def gandalf():
    said = input("Say YOU SHALL NOT PASS: ").lower()
    return said == PHRASE


def smaug():
    amount = random.randint(1, 1000)
    print(f"He wants ${amount}.")
    counts = [int(input(f"How many ${bill} bills? ")) for bill in BILLS]
    paid = sum(count * bill for count, bill in zip(counts, BILLS))
    return paid == amount


def lose():
    print("Wrong. You lose.")
    return True


def play():
    print("Welcome, traveller! Ten gates lie ahead.")
    input("Press Enter to start. ")
    began = time.time()
    for number in range(1, 11):
        keeper = random.choice([gollum, gandalf, smaug])
        print(f"Gate {number} is kept by {keeper.__name__.title()}.")
        if not keeper() and lose():
            return
        print("The gate opens.")
    took = time.time() - began
    print("You win!")
    print(f"That took {took:.1f} seconds.")


play()
