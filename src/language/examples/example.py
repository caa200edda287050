import random


def twice(number: int) -> int:
    return 2 * number


print(twice(int(input())), random.randrange(1_000_000_000))
