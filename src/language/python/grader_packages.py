"""Loads numpy and pandas before a warm interpreter forks, and keeps that from showing in any run."""

import os
import sys


class Packages:
    def __init__(self) -> None:
        names = os.environ.pop("GRADER_PACKAGES", "").split()
        # A cold start leaves them to the program, so that it confirms a failure just as a run by hand would.
        self.are_loaded = bool(names) and "GRADER_WARM" in os.environ
        if self.are_loaded:
            with open("/proc/self/cmdline", "rb") as file:
                self.command = file.read().split(b"\0")[:-1]
            if not load(names):
                self.start_without([])

    def start_without(self, arguments: "list[str]") -> None:
        """Become a fresh interpreter, since numpy can be neither unloaded nor loaded twice."""
        os.execv(sys.executable, [*self.command, *map(os.fsencode, arguments)])

    def reseed(self) -> None:
        """Keep the forks from all drawing the same numbers."""
        if self.are_loaded and "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed()


def load(names: "list[str]") -> bool:
    """Return whether a fork will be as if it had imported them itself."""
    import warnings

    shown: list[object] = []
    show, warnings.showwarning = warnings.showwarning, lambda *warning, **_: shown.append(warning)
    try:
        for name in names:
            __import__(name)
    except Exception:  # a missing or broken package will raise this again for the program
        return False
    warnings.showwarning = show
    # A fork would lack the other threads.
    return not shown and len(os.listdir("/proc/self/task")) == 1
