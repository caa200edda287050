"""Keeps the frames of these files from counting towards Python's limit on recursion."""

import sys

real_limit, set_real_limit = sys.getrecursionlimit, sys.setrecursionlimit
LARGEST_LIMIT = 2**31 - 1
uncounted = 0


def getrecursionlimit() -> int:
    return real_limit() - uncounted


def setrecursionlimit(limit: int, /) -> None:
    # A limit that Python would refuse is passed on as it is, for the usual error.
    is_valid = isinstance(limit, int) and 0 < limit <= LARGEST_LIMIT
    set_real_limit(min(limit + uncounted, LARGEST_LIMIT) if is_valid else limit)


def count_from_caller(*, executes: bool) -> None:
    """Make the caller the program's top level, or else the code that it `executes` next."""
    global uncounted
    limit = getrecursionlimit()
    # Before Python 3.12, `exec` took a level of its own.
    uncounted = (1 if sys.version_info < (3, 12) else 0) if executes else -1
    frame = sys._getframe()
    while frame.f_back:
        frame = frame.f_back
        uncounted += 1
    setrecursionlimit(limit)


sys.getrecursionlimit, sys.setrecursionlimit = getrecursionlimit, setrecursionlimit
