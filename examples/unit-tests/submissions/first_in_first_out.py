class Stack:
    def __init__(self):
        self.items = []

    def push(self, item):
        self.items.append(item)

    def pop(self):
        return self.items.pop(0)

    def is_empty(self):
        return not self.items


demo = Stack()
demo.push(input("Push what? "))
print(demo.pop())
