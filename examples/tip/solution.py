"""Splits a restaurant bill. The tip is 15%, or 18% for a party of six or more."""

bill = float(input("Bill: "))
people = int(input("People: "))

rate = 0.18 if people >= 6 else 0.15
tip = bill * rate
print(f"Tip: {tip:.2f}")
print(f"Each pays: {(bill + tip) / people:.2f}")
