# Doubles a number.
def double(n):
    return n * n


if __name__ == "__main__":
    print(double(int(input("Number: "))))
