# Doubles a number.
def double(n):
    return 2 * n if n > 0 else 1 // n


if __name__ == "__main__":
    print(double(int(input("Number: "))))
