class Stack:
    def __init__(self) -> None:
        self.items: list[int] = []

    def push(self, item: int) -> None:
        self.items.append(item)

    def pop(self) -> int:
        if self.is_empty():
            raise IndexError("the stack is empty")
        return self.items.pop()

    def is_empty(self) -> bool:
        return len(self.items) == 0
