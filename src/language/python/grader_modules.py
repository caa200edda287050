"""Lets a test file import a student's modules, whatever they are called and whatever they do when loaded."""

from __future__ import annotations

import ast
import builtins
import os
import re
import sys
from importlib import import_module
from importlib.machinery import PathFinder, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any, NoReturn

    Load = Callable[[str, dict[str, Any]], BaseException | None]

FRAMEWORKS = {"unittest", "pytest", "_pytest", "pluggy"}


def imports_of(paths: list[Path]) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    """For each module that these files import: the names that they import from it, and all that they use of it."""
    nodes = [node for path in paths for node in ast.walk(ast.parse(path.read_bytes()))]
    members = [
        (node.value.id, node.attr)
        for node in nodes
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name)
    ]
    imported: dict[str, set[str]] = {}
    used: dict[str, set[str]] = {}
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module and not node.level:
            for names in (imported, used):
                names.setdefault(node.module, set()).update(alias.name for alias in node.names if alias.name != "*")
        elif isinstance(node, ast.Import):
            for alias in node.names:
                local = alias.asname or alias.name
                used.setdefault(alias.name, set()).update(member for owner, member in members if owner == local)
    return imported, used


def count_defined(names: set[str], path: Path) -> int:
    defined = re.findall(r"^(?:def |class |(?=\w+ *[:=]))(\w+)", path.read_text(errors="replace"), re.MULTILINE)
    return len(names.intersection(defined))


class StandIn:
    """Takes the place of a name that the student's module lacks, so that the other tests can still be loaded."""

    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __call__(self, *_: object, **__: object) -> NoReturn:
        raise NameError(f"name {self.__name__!r} is not defined")


class Modules:
    def __init__(self, tests: str, program: str, trusted: list[str], load: Load) -> None:
        self.folder, self.tests, self.program, self.load = os.getcwd(), Path(tests), Path(program), load
        self.own = [path for path in sorted(Path().rglob("*.py")) if str(path) not in trusted]
        # By absolute path: each of the student's files, and each copy of one, with its original.
        self.originals = {os.path.abspath(path): path for path in self.own}
        self.imported, self.used = imports_of([self.tests, *Path().glob("conftest.py")])
        self.loaded: list[ModuleType] = []
        self.sources: list[bytes] = []
        self.lacked: set[str] = set()
        self.failed_import: BaseException | None = None
        self.is_collecting = True
        self.input, self.keyboard = builtins.input, sys.stdin
        # With this file, pytest would load the student's folder as a package around the tests.
        if Path("__init__.py") in self.own:
            self.own.remove(Path("__init__.py"))
            os.remove("__init__.py")

    def is_own(self, path: str) -> bool:
        return os.path.join(self.folder, path) in self.originals

    def defines(self, thing: object) -> bool:
        return self.is_own(getattr(sys.modules.get(thing.__module__), "__file__", None) or "")

    def arrange(self) -> None:
        roots = {module.partition(".")[0] for module in self.used}
        installed = {root for root in roots if root in sys.modules or find_spec(root)}
        wanted = [module for module in self.used if module.partition(".")[0] not in installed]
        for root in installed:
            # A student's file hides an installed module only where nothing else can be the module under test.
            if root == self.program.stem and not wanted and root not in FRAMEWORKS:
                sys.modules.pop(root, None)
            elif any(root in (path.stem, *path.parts) for path in self.own):
                import_module(root)
        self.link_missing(wanted)
        sys.path[:0] = dict.fromkeys([self.folder, os.path.abspath(self.program.parent)])
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def link_missing(self, wanted: list[str]) -> None:
        subject = re.sub(r"^tests?_|_tests?$", "", self.tests.stem)
        spare = sorted(self.own, key=lambda path: path != self.program)
        spare = [path for path in spare if not re.search(r"^test_|_test$", path.stem) or path == self.program]
        missing = []
        for module in wanted:
            place = Path(*module.split("."))
            named = [path for path in self.own if path.stem.lower() == place.name.lower()]
            inside = [path for path in self.own if path.stem in self.used[module]]
            spare = [path for path in spare if path not in named]
            if place.with_suffix(".py").exists() or place.is_dir():
                continue
            if named:
                self.link(module, named[0])
            elif inside and not count_defined(self.used[module], inside[0]):
                self.link(module, inside[0].parent)
            else:
                missing.append(module)
        for module in missing:
            names = self.used[module]
            best = max(spare, key=lambda path: count_defined(names, path), default=None)
            is_only = best == self.program and (module.rpartition(".")[2] == subject or len(wanted) == 1)
            if best and (is_only or count_defined(names, best)):
                spare.remove(best)
                self.link(module, best)
        # The tests may also load it by a name in quotes, or run it.
        if self.program in spare and subject.isidentifier() and not (subject in sys.modules or find_spec(subject)):
            self.link(subject, self.program)

    def link(self, module: str, target: Path) -> None:
        """Make `module` a copy of this file or folder. A package around a file gets that file's neighbours too."""
        place = Path(*module.split("."))
        folder, package = (target, place) if target.is_dir() else (target.parent, place.parent)
        copies = {package / path.name: path for path in self.own if path.parent == folder and package.parts}
        if target.is_file():
            copies[place.with_suffix(".py")] = target
        for copy, original in copies.items():
            if not copy.exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(original.read_bytes())
                self.originals[os.path.abspath(copy)] = original

    def find_spec(self, name: str, path: Any = None, _target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if not (spec and spec.origin and self.is_own(spec.origin)):
            return None
        loader: Any = SourceFileLoader(name, spec.origin)
        loader.exec_module = self.execute
        spec.loader = loader
        return spec

    def execute(self, module: Any) -> None:
        path, keyboard = module.__file__, sys.stdin
        self.loaded.append(module)
        self.sources.append(Path(path).read_bytes())
        is_fed = builtins.input is not self.input or keyboard is not self.keyboard
        if is_fed and not self.is_collecting:
            # The test gives input to the top level, so that is what it tests.
            exec(compile(self.sources[-1], path, "exec", dont_inherit=True), vars(module))
            return
        try:
            error = self.load(path, vars(module))
        finally:
            sys.stdin = keyboard
        if isinstance(error, (ImportError, SyntaxError)):
            self.failed_import = self.failed_import or error
        if self.is_collecting and not hasattr(module, "__path__"):
            for name in self.imported.get(module.__name__, set()) - set(vars(module)):
                self.lacked.add(name)
                setattr(module, name, StandIn(name))

    def end_collection(self, owners: list[Any]) -> None:
        self.is_collecting, self.keyboard = False, sys.stdin
        for owner in [*owners, *self.loaded]:
            for name in [name for name, value in vars(owner).items() if type(value) is StandIn]:
                delattr(owner, name)

    def cause_of(self, error: BaseException) -> BaseException:
        """A name may be missing because the import that should have made it failed."""
        return isinstance(error, (NameError, ImportError)) and self.failed_import or error

    def lacked_in(self, error: BaseException) -> str:
        """The name that a test uses and the student's module lacks, if that is the error."""
        name = re.match(r"name '(\w+)' is not defined", str(error)) if isinstance(error, NameError) else None
        return name[1] if name and name[1] in self.lacked else ""
