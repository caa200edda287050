import os
import random
import time


def random_meeting():
    return random.choice(["Gollum", "Gandalf", f"Smaug:{random.randint(1, 1000)}"])


meetings = os.environ.get("GRADER_DRAWS", "").split() or [random_meeting() for _ in range(10)]
print("Welcome to Middle-earth!")
print("Ten times someone will block your road home. One wrong answer ends the journey.")
input("Press enter to start. ")
began = time.time() - 7
banned = None

for number, meeting in enumerate(meetings, 1):
    print()
    print("Round", number)
    if meeting == "Gollum":
        print("Gollum wants a vowel, but not the one that beat him last time.")
        vowel = input("Your vowel: ").lower()
        right = vowel in list("aeiou") and vowel != banned
        banned = vowel
    elif meeting == "Gandalf":
        print("Gandalf bars the bridge until he hears his famous words.")
        right = input("Your words: ").upper() == "YOU SHALL NOT PASS"
    else:
        amount = int(meeting.split(":")[1])
        print(f"Smaug demands exactly ${amount}.")
        right = amount == sum(bill * int(input(f"How many ${bill} bills? ")) for bill in (100, 50, 20, 10, 5, 1))
    if not right:
        print("Wrong! You lose.")
        raise SystemExit(1)
    print("You may pass.")

print()
print("You are home. You win!")
print(f"The journey took {int(time.time() - began)} seconds.")
