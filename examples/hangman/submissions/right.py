import random

word = random.choice(["python", "banana", "letter", "window", "jazz"])
board, lives = ["_"] * len(word), 6
while lives and "_" in board:
    letter = input(" ".join(board) + f"  ({lives} lives)\nLetter: ")
    if letter in word:
        board = [new if new == letter else old for old, new in zip(board, word)]
    else:
        lives -= 1
print("You are free!" if lives else "Hanged. It was " + word)
