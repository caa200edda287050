import random

MOVES = ["rock", "paper", "scissors"]
while True:
    mine = MOVES.index(input("rock, paper or scissors? "))
    theirs = random.randrange(2)
    print("I play", MOVES[theirs])
    print(["It's a draw.", "You win!", "I win!"][(mine - theirs) % 3])
    if input("Another round? (y/n) ") != "y":
        break
