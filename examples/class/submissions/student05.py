text = "".join(input("Enter: ").split())
power = 0
for start in range(len(text)):
    if text[start : start + 4] == "star":
        power += 1
    if text[start : start + 5] == "shell":
        power -= 1
print("Just drive." if power == 0 else "INVINCIBLLLLE!" if power > 0 else "CRASH!")
