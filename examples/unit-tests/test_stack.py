import unittest

from stack import Stack


class StackTest(unittest.TestCase):
    def setUp(self) -> None:
        self.stack = Stack()

    def test_starts_empty(self) -> None:
        self.assertTrue(self.stack.is_empty())

    def test_holds_what_is_pushed(self) -> None:
        self.stack.push(1)
        self.assertFalse(self.stack.is_empty())

    def test_last_in_is_first_out(self) -> None:
        self.stack.push(1)
        self.stack.push(2)
        self.assertEqual(self.stack.pop(), 2)

    def test_nothing_to_pop(self) -> None:
        with self.assertRaises(IndexError):
            self.stack.pop()
