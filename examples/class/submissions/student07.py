text = input("Enter: ").upper().replace(" ", "")
items = []
for start in range(len(text)):
    if text.startswith("STAR", start):
        items.append(1)
    elif text.startswith("SHELL", start):
        items.append(-1)
total = items[0]
for item in items[1:]:
    total += item
print(["Just drive.", "INVINCIBLLLLE!", "CRASH!"][(total > 0) - (total < 0)])
