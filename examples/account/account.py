"""A bank account that cannot be overdrawn."""


class Account:
    def __init__(self, balance: int) -> None:
        self.balance = balance

    def deposit(self, amount: int) -> None:
        self.balance += amount

    def withdraw(self, amount: int) -> None:
        if amount > self.balance:
            raise ValueError("not enough money")
        self.balance -= amount


def pay_fees(accounts: list[Account], fee: int) -> None:
    for account in accounts:
        account.withdraw(fee)
