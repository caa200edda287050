"""Records and overrides single draws. The preloaded library supplies the clock and the entropy."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# The layout of the steering file, in 8-byte words. The grader fills in the numbers.
SPENT, DRAW_COUNT = int("@SPENT@"), int("@DRAW_COUNT@")
FIRST_SLOT, SLOT_WORDS, SLOTS = int("@FIRST_SLOT@"), int("@SLOT_WORDS@"), int("@SLOTS@")
FRACTIONS = 2**53


def urandom(size: int, /) -> bytes:
    data = b""
    while len(data) < size:
        with open("/dev/urandom", "rb", buffering=0) as device:
            data += device.read(size - len(data))
    return data


def reopen_entropy_each_time(random: "Any") -> None:
    """A Python built without `getrandom` keeps /dev/urandom open, but the library steers it only as it is opened."""
    os.urandom = urandom
    if random:
        seed = random.Random.seed
        random._urandom = urandom
        random.Random.seed = lambda self, a=None, version=2: seed(self, urandom(32) if a is None else a, version)
        random.seed = random.seed.__self__.seed


def steer(path: str) -> None:
    file = os.open(path, os.O_RDWR)
    count = 0

    def write(at: int, *words: int) -> None:
        os.pwrite(file, b"".join([word.to_bytes(8, sys.byteorder) for word in words]), at * 8)

    def draw(bound: int, value: int) -> int:
        nonlocal count
        if count < SLOTS and bound < 2**64:
            slot = FIRST_SLOT + count * SLOT_WORDS
            forced = int.from_bytes(os.pread(file, 8, slot * 8), sys.byteorder)
            if forced:
                value = min(forced, bound) - 1
            count += 1
            write(slot + 1, bound, value)
            write(DRAW_COUNT, count)
        return value

    def watch(generator: "Any", below: "Callable[[Any, int], int]", fraction: "Callable[[Any], float]") -> None:
        generator._randbelow = lambda self, bound: draw(bound, below(self, bound))
        generator.random = lambda self: draw(FRACTIONS, int(fraction(self) * FRACTIONS)) / FRACTIONS

    random: Any = sys.modules.get("random")
    # A cold interpreter has used some time and entropy by now. Reset the counters, so that it matches a fork.
    write(SPENT, *[0] * (FIRST_SLOT - SPENT))
    if not hasattr(os, "getrandom"):
        reopen_entropy_each_time(random)
    if random:
        for generator in (random.SystemRandom, random.Random):
            watch(generator, generator._randbelow, generator.random)
        random.random = random.seed.__self__.random
        random.seed()
