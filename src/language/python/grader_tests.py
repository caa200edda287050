"""Runs a test file with pytest or unittest, and tells the grader what becomes of each test. Start at `run`."""

from __future__ import annotations

import os
import sys
import traceback
import unittest
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from grader_guard import Guard
from grader_modules import Modules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterator
    from typing import Any, NoReturn

    from grader_modules import Load

LONGEST_TEXT = 3000
FRAMES_KEPT = 8
SEPARATORS = {0x0A: 0x1E, 0x0D: None, 0x1E: None, 0x1F: None}


def channel(secret: str) -> Callable[..., None]:
    """Take standard output for the results. A program cannot read back what goes there, so the secret stays one."""
    descriptor, write = os.dup(1), os.write
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

    def tell(*fields: str) -> None:
        line = "\x1f".join([secret, *(str.translate(field[:LONGEST_TEXT], SEPARATORS) for field in fields)])
        data = f"\n{line}\n".encode(errors="replace")
        while data:
            data = data[write(descriptor, data) :]

    return tell


class Results:
    def __init__(self, tell: Callable[..., None], modules: Modules, settled: list[str]) -> None:
        self.tell, self.modules, self.settled = tell, modules, settled
        self.guard = Guard(modules, lambda kind, name: tell("tampered", kind, name))

    def begin(self) -> None:
        """No student's code has run before this."""
        self.modules.arrange()
        self.guard.start([sys.modules.pop(name) for name in (__name__, "grader_guard", "grader_modules")])
        self.tell("ready")

    def found(self, tests: list[str], owners: list[Any]) -> None:
        self.modules.end_collection(owners)
        self.guard.watch_tests(owners)
        self.tell("found", *tests)

    def failed(self, test: str, label: str, error: BaseException) -> None:
        """An empty `test` stands for all of them."""
        error = self.modules.cause_of(error)
        lacked = self.modules.lacked_in(error)
        frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, SyntaxError) and error.filename:
            frames.append((error.filename, error.lineno or 0))
        shown = [
            f'  File "{self.modules.originals.get(path, path)}", line {line}\n'
            for path, line in frames
            if path.startswith(self.modules.folder)
        ]
        message = f"{type(error).__name__}: {error}".rstrip(": ")
        self.tell("failed", test, label, message, "".join(shown[-FRAMES_KEPT:]) + message, lacked)

    def done(self, test: str) -> None:
        self.guard.check()
        self.tell("done", test)


def name_of(test: Any) -> str:
    test = getattr(test, "test_case", test)
    return f"{type(test).__name__}.{test._testMethodName}"


class UnittestResults(unittest.TestResult):
    def __init__(self, results: Results, tests: list[Any]) -> None:
        super().__init__()
        self.results, self.waiting, self.last = results, tests, tests[:1]

    def affected(self, test: Any) -> list[Any]:
        """The fixtures of a class or a module are reported under a stand-in, such as `setUpClass (module.Class)`."""
        if isinstance(test, unittest.TestCase):
            return [test]
        if not test.id().startswith("setUp"):
            return self.last
        owner = test.id().partition("(")[2].rstrip(")") + "."
        return [waiting for waiting in self.waiting if waiting.id().startswith(owner)]

    def addError(self, test: Any, error: Any) -> None:
        detail = test._subDescription() if hasattr(test, "test_case") else ""
        for one in self.affected(test):
            self.results.failed(name_of(one), f"{name_of(one)} {detail}".strip(), error[1])
        self.give_up(test)

    def addFailure(self, test: Any, error: Any) -> None:
        self.addError(test, error)

    def addSubTest(self, test: Any, subtest: Any, error: Any) -> None:
        if error:
            self.addError(subtest, error)

    def addSkip(self, test: Any, reason: str) -> None:
        if not hasattr(test, "test_case"):
            for one in self.affected(test):
                self.results.tell("skipped", name_of(one), str(reason))
            self.give_up(test)

    def addExpectedFailure(self, test: Any, error: Any) -> None:
        self.addSkip(test, "it is expected to fail")

    def give_up(self, test: Any) -> None:
        if not isinstance(test, unittest.TestCase) and test.id().startswith("setUp"):
            for one in self.affected(test):
                self.stopTest(one)

    def stopTest(self, test: Any) -> None:
        self.waiting, self.last = [other for other in self.waiting if other is not test], [test]
        self.results.done(name_of(test))


def flattened(suite: Any) -> Iterator[Any]:
    for test in suite:
        yield from flattened(test) if isinstance(test, unittest.TestSuite) else [test]


def run_unittest(path: str, results: Results) -> None:
    results.begin()
    spec: Any = spec_from_file_location(Path(path).stem, path)
    module = sys.modules[spec.name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
        found = list(flattened(unittest.TestLoader().loadTestsFromModule(module)))
    except BaseException as error:
        results.failed("", "", error)
        return
    # `from stack import *` also brings in the tests that a student wrote.
    found = [test for test in found if not results.modules.defines(type(test))]
    tests = [test for test in found if name_of(test) not in results.settled]
    results.found([name_of(test) for test in tests], [module, *{type(test) for test in tests}])
    unittest.TestSuite(tests).run(UnittestResults(results, tests))


def run_pytest(path: str, results: Results) -> None:
    try:
        import pytest  # type: ignore[import-not-found, unused-ignore]
    except ModuleNotFoundError:
        results.tell("absent")
        return
    hook: Callable[..., Callable[[Any], Any]] = pytest.hookimpl

    def name(item: Any) -> str:
        return str(item.nodeid).partition("::")[2].partition("[")[0].replace("::", ".")

    class Opening:
        def pytest_load_initial_conftests(self) -> None:
            results.begin()

    class Plugin:
        @hook(hookwrapper=True)
        def pytest_load_initial_conftests(self) -> Generator[None, Any, None]:
            outcome = yield
            if outcome.excinfo:
                results.failed("", "", outcome.excinfo[1].__cause__ or outcome.excinfo[1])

        def pytest_exception_interact(self, call: Any) -> None:
            if call.when == "collect":
                error = call.excinfo.value
                results.failed("", "", isinstance(error, pytest.Collector.CollectError) and error.__cause__ or error)

        @hook(trylast=True)
        def pytest_collection_modifyitems(self, items: list[Any]) -> None:
            # `from stack import *` also brings in the tests that a student wrote.
            ours = [item for item in items if not results.modules.defines(item.cls or item.function)]
            items[:] = [item for item in ours if name(item) not in results.settled]

        def pytest_collection_finish(self, session: Any) -> None:
            owners = {owner for item in session.items for owner in (item.module, item.cls) if owner}
            results.found([name(item) for item in session.items], list(owners))

        @hook(hookwrapper=True, tryfirst=True)
        def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, None]:
            report = (yield).get_result()
            if report.failed and call.excinfo:
                results.failed(name(item), item.nodeid.partition("::")[2].replace("::", "."), call.excinfo.value)
            elif report.skipped:
                results.tell("skipped", name(item), str(call.excinfo.value) if call.excinfo else "")

        @hook(hookwrapper=True, tryfirst=True)
        def pytest_runtest_protocol(self, item: Any) -> Generator[None, Any, None]:
            if not (yield).excinfo:
                results.done(name(item))

    folder = results.modules.folder
    settings = ["-c", os.devnull, "--rootdir", folder, "--confcutdir", folder, "-p", "no:cacheprovider"]
    pytest.main([path, *settings, "--import-mode=importlib", "--tb=no", "--color=no"], [Opening(), Plugin()])


def run(request: str, path: str, load: Load) -> NoReturn:
    secret, framework, program, trusted, *settled = Path(request).read_text(encoding="utf-8").split("\n")
    os.remove(request)
    modules = Modules(path, program, trusted.split("\x1f"), load)
    results, leave = Results(channel(secret), modules, settled), os._exit
    del secret
    (run_pytest if framework == "pytest" else run_unittest)(os.path.abspath(path), results)
    sys.stderr.flush()
    leave(0)
