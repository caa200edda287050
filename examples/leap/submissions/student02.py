year = int(input("Year> "))
leap = year % 4 == 0
print("Leap year" if leap else "Not a leap year")
