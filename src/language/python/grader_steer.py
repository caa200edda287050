"""Records and overrides single draws. The preloaded library supplies the clock and the entropy."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# The layout of the steering file, in 8-byte words; see src/run/shared/steering.rs.
SPENT, DRAW_COUNT, FIRST_SLOT, SLOT_WORDS, SLOTS = 3, 4, 8, 3, 256
FRACTIONS = 2**53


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
    # Whatever the interpreter used up while it started must not tell a cold start from a warm one.
    write(SPENT, 0, 0, 0)
    if random:
        for generator in (random.SystemRandom, random.Random):
            watch(generator, generator._randbelow, generator.random)
        random.random = random._inst.random
        random.seed()
