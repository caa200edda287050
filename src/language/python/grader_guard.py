"""Notices a program that interferes with the tests which run in its process. Start at `Guard`."""

from __future__ import annotations

import builtins
import gc
import inspect
import math
import re
import sys
from contextlib import suppress

from grader_modules import FRAMEWORKS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType, ModuleType
    from typing import Any

    from grader_modules import Modules

# Tests and programs replace these for reasons of their own.
FREELY_REPLACED = {"input", "print", "open", "exit", "quit"}
# The audit events by which a program could reach the running tests, or the secret.
PRYING = {
    "gc.get_objects",
    "gc.get_referrers",
    "sys._getframe",
    "sys._current_frames",
    "sys.setprofile",
    "sys.settrace",
    "object.__getattr__",
}
# Each of these ends a test without failing it.
WAYS_OUT = [("unittest.case", "SkipTest"), ("unittest.case", "_ShouldStop"), ("_pytest.outcomes", "OutcomeException")]


def code_of(value: object) -> Any:
    return value.__code__ if inspect.isfunction(value) else None


def audited(function: Callable[..., object]) -> Callable[..., object]:
    """Early releases of Python 3.8 and 3.9 raise no event for the functions of `gc`."""

    def call(*arguments: object, **named: object) -> object:
        sys.audit(f"gc.{function.__name__}")
        return function(*arguments, **named)

    return call


class Guard:
    def __init__(self, modules: Modules, accuse: Callable[[str, str], None]) -> None:
        self.modules, self.accuse = modules, accuse
        self.watched: list[tuple[Any, Any, str, object, object]] = []
        self.is_busy = False

    def start(self, ours: list[ModuleType]) -> None:
        for module, name in WAYS_OUT:
            if hasattr(sys.modules.get(module), name):
                self.watch_way_out(getattr(sys.modules[module], name))
        if sys.version_info < (3, 9, 3):
            for name in ("get_objects", "get_referrers"):
                setattr(gc, name, audited(getattr(gc, name)))
        frameworks = [module for name, module in sys.modules.items() if name.partition(".")[0] in FRAMEWORKS]
        for owner in [builtins, math, *ours, *frameworks]:
            self.watch(owner)
            for value in list(vars(owner).values()):
                if isinstance(value, type) and value.__module__ == owner.__name__ and owner is not builtins:
                    self.watch(value)
        sys.addaudithook(self.audit)

    def watch(self, owner: Any) -> None:
        """Note its code, and in a class also what it inherits, since a new member would hide that."""
        members = vars(owner)
        for origin in owner.__mro__[:-1] if isinstance(owner, type) else [owner]:
            for name, value in vars(origin).items():
                if (callable(value) or hasattr(type(value), "__get__")) and name not in FREELY_REPLACED:
                    self.watched.append((owner, members, name, members.get(name), code_of(members.get(name))))

    def watch_tests(self, owners: list[Any]) -> None:
        """`from stack import *` lets a program replace what the test file had imported before that."""
        for owner in owners:
            if isinstance(owner, type):
                self.watch(owner)
                replaced = [base.__name__ for base in owner.__mro__ if self.modules.defines(base)]
            else:
                real = {name: sys.modules.get(name) for name in [*FRAMEWORKS, "math"]}
                replaced = [name for name, module in real.items() if vars(owner).get(name, module) is not module]
            for name in replaced:
                self.accuse("changed", name)

    def watch_way_out(self, kind: Any) -> None:
        original = kind.__init__

        def initialise(error: BaseException, *arguments: object, **named: object) -> None:
            frame: FrameType | None = sys._getframe()
            while frame and not self.modules.is_own(frame.f_code.co_filename):
                frame = frame.f_back
            if frame:
                self.accuse("reached", type(error).__name__)
            original(error, *arguments, **named)

        kind.__init__ = initialise

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in PRYING or self.is_busy or event == "object.__getattr__" and arguments[1] != "tb_frame":
            return
        self.is_busy = True
        try:
            frame = sys._getframe().f_back
            while frame and frame.f_code.co_filename in (inspect.__file__, audited.__code__.co_filename):
                frame = frame.f_back
            if frame and self.modules.is_own(frame.f_code.co_filename):
                self.accuse("reached", arguments[1] if event == "object.__getattr__" else event)
        finally:
            self.is_busy = False

    def check(self) -> None:
        self.is_busy = True
        for owner, members, name, value, code in self.watched:
            now: Any = members.get(name)
            is_changed = now is not value or code is not None and code_of(now) is not code
            if is_changed and not self.is_allowed(now):
                self.accuse("changed", f"{owner.__name__}.{name}")
        self.is_busy = False
        if any(re.search(rb"mock\.ANY\b|mock import .*\bANY\b", source) for source in self.modules.sources):
            self.accuse("equal", "ANY")
        for kind in self.own_kinds_of_equality():
            # An `__eq__` that looks at either side raises here, or says no.
            with suppress(Exception):
                base: Any = next(base for base in kind.__mro__ if base.__module__ == "builtins")
                if kind.__eq__(base.__new__(kind), object()) is True:  # type: ignore[call-arg]
                    self.accuse("equal", kind.__name__)

    def is_students(self, value: object) -> bool:
        return bool(code_of(value)) and self.modules.is_own(code_of(value).co_filename)

    def is_allowed(self, value: Any) -> bool:
        """The tests and pytest's plugins may put a new function of their own in the place of another."""
        code = code_of(value)
        if not code or self.is_students(value) or any(code is known for *_, known in self.watched):
            return False
        return code.co_filename.startswith(self.modules.folder) or "pytest" in value.__globals__.get("__name__", "")

    def own_kinds_of_equality(self) -> list[type]:
        kinds: list[type] = [object]
        for kind in kinds:
            kinds.extend(type.__subclasses__(kind))
        return [kind for kind in kinds if "__eq__" in vars(kind) and self.is_students(vars(kind)["__eq__"])]
