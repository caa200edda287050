import unittest

from stack import Stack


class MoreTest(unittest.TestCase):
    def test_two_stacks_share_nothing(self) -> None:
        one, other = Stack(), Stack()
        one.push(7)
        self.assertTrue(other.is_empty())
