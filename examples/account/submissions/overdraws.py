class Account:
    def __init__(self, balance):
        self.balance = balance

    def deposit(self, amount):
        self.balance += amount

    def withdraw(self, amount):
        self.balance -= amount


def pay_fees(accounts, fee):
    for account in accounts:
        account.withdraw(fee)


mine = Account(int(input("Start with: ")))
print(mine.balance)
