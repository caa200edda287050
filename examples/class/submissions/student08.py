import re

found = re.findall("star|shell", input().replace(" ", ""), re.IGNORECASE)
balance = sum(1 if len(item) == 4 else -1 for item in found)
if balance == 0:
    print("Just drive.")
else:
    print("CRASH!" if balance < 0 else "INVINCIBLLLLE!")
