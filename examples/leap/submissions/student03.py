year = int(input("Jahr: "))
leap = year % 400 == 0 or (year % 4 == 0 and year % 100 != 0)
print("Schaltjahr" if leap else "Gemeinjahr")
