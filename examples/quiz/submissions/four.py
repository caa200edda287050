import operator
import random

input("Five questions. Press Enter when you are ready.")
for number in range(1, 5):
    a, b = random.randint(1, 10), random.randint(1, 10)
    sign, work = random.choice([("+", operator.add), ("-", operator.sub), ("x", operator.mul)])
    if int(input(f"Question {number}: {a} {sign} {b} = ")) == work(a, b):
        print("Brilliant!")
    else:
        print("Not quite. It is", work(a, b))
