year = int(input("Which year? "))
leap = year % 400 == 0 or (year % 4 == 0 and year % 100 != 0)
print("Yes, a leap year!" if leap else "No, that isn't a leap year.")
