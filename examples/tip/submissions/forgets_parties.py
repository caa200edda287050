total = float(input("How much was the meal? "))
diners = int(input("How many of you? "))
if diners > 6:
    tip = total * 0.18
else:
    tip = total * 0.15
print("Tip:", round(tip, 2))
print("Each pays:", round((total + tip) / diners, 2))
