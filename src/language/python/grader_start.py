"""Builds or runs a student's program, as `python main.py` would, in a fresh or a forked interpreter.

Start at `main`. A fork is slowed by every page of memory that it touches, so most work is done before forking.
"""

import sys

MODULES_AT_START = set(sys.modules)

import atexit  # noqa: E402
import builtins  # noqa: E402
import gc  # noqa: E402
import marshal  # noqa: E402
import os  # noqa: E402

import grader_call  # noqa: E402
import grader_depth  # noqa: E402
import grader_packages  # noqa: E402
import grader_steer  # noqa: E402

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

SUPPORT_FOLDER = sys.path[0]
FOLDER = os.environ["GRADER_FOLDER"]
CODE = os.environ["GRADER_BUILT"] + "/code"
STDOUT = sys.stdout
PLAIN_KINDS = {dict, list, set, tuple, type, type(len), type(lambda: None)}


def input(prompt: object = "", /) -> str:
    """Replace the built-in, which on a terminal prompts on standard error and cuts an unfinished last line."""
    sys.stdout.write(str(prompt))
    sys.stdout.flush()
    line = sys.stdin.readline()
    if not line:
        raise EOFError("EOF when reading a line")
    return line[:-1] if line.endswith("\n") else line


def flush_before(read: "Callable[..., object]") -> "Callable[..., object]":
    """As C does, show a prompt that was written without a flush before waiting for its answer."""

    def flushing(*arguments: object) -> object:
        if not STDOUT.closed:
            STDOUT.flush()
        return read(*arguments)

    return flushing


def build(folder: str) -> None:
    with open(folder + "/entry", "rb") as file:
        path = os.fsdecode(file.read())
    with open(path, "rb") as file:
        source = file.read()
    try:
        code = compile(source, path, "exec", dont_inherit=True)
    except ValueError as error:
        raise SyntaxError(str(error)) from None
    with open(folder + "/code", "wb") as file:
        file.write(marshal.dumps((code, os.path.dirname(path))))


def report(error: BaseException) -> None:
    """Print the traceback without the frames of these files."""
    frames = []
    frame, error.__traceback__ = error.__traceback__, None
    while frame:
        frames.append(frame)
        frame = frame.tb_next
    shown = [frame for frame in frames if not frame.tb_frame.f_code.co_filename.startswith(SUPPORT_FOLDER)]
    # With no other frames, these show the grader that the fault is its own.
    is_called = frames[-1].tb_frame.f_code is grader_call.outcome.__code__
    is_ours = not shown and not is_called and not isinstance(error, (SyntaxError, MemoryError, RecursionError))
    for frame in reversed(frames if is_ours else shown):
        frame.tb_next, error.__traceback__ = error.__traceback__, frame
    sys.excepthook(type(error), error, error.__traceback__)


class MissingModules:
    """The last finder to be asked. It tells the grader of an import that fails, though the program may catch that."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        frame = sys._getframe(1)
        while frame.f_back and frame.f_code.co_filename.startswith("<frozen importlib"):
            frame = frame.f_back
        path = frame.f_code.co_filename
        if path.startswith(FOLDER) or not path.startswith(("/", "<")):
            told = f'  File "{path}", line {frame.f_lineno}\nModuleNotFoundError: No module named {name!r}\n'
            os.write(2, told.encode(errors="replace"))


class Launcher:
    def __init__(self, imports: "list[str]") -> None:
        for name in imports:
            __import__(name)
        self.packages = grader_packages.Packages()
        for name in ("grader_start", "grader_call", "grader_depth", "grader_packages", "grader_steer"):
            del sys.modules[name]
        self.loaded_ahead = set(sys.modules) - MODULES_AT_START - set(sys.builtin_module_names)
        self.module_count = len(sys.modules)
        self.main = type(sys)("__main__")
        vars(self.main)["__builtins__"] = builtins
        if sys.version_info < (3, 14):
            vars(self.main)["__annotations__"] = {}
        if sys.version_info < (3, 15):
            vars(self.main)["__cached__"] = None
        self.own_main, sys.modules["__main__"] = sys.modules["__main__"], self.main
        builtins.input = input
        keyboard = sys.stdin.buffer.raw  # type: ignore[union-attr]
        keyboard.readinto, keyboard.readall = flush_before(keyboard.readinto), flush_before(keyboard.readall)

    def await_run(self) -> "tuple[dict[str, str], list[str]]":
        """Return once in each fork, with its variables and arguments. The preloaded library answers this path."""
        gc.freeze()
        variables, _, arguments = os.readlink("/grader/next-run").partition("\x1e")
        given = {}
        for variable in variables.split("\x1f")[:-1]:
            name, _, value = variable.partition("=")
            os.environ[name] = given[name] = value
        return given, arguments.split("\x1f")[:-1]

    def run(self, variables: "dict[str, str]", arguments: "list[str]") -> None:
        code, subfolder = marshal.loads(grader_call.read(CODE))
        sys.argv = [code.co_filename, *arguments]
        if "GRADER_TESTS" in variables:
            import grader_tests

            grader_tests.run(variables["GRADER_TESTS"], code.co_filename, grader_call.load_silently)
        sys.path[0] = f"{FOLDER}/{subfolder}" if subfolder else FOLDER
        self.main.__file__ = code.co_filename if sys.version_info < (3, 9) else f"{FOLDER}/{code.co_filename}"
        # What was loaded ahead must not stand in for a student's file of the same name.
        if self.loaded_ahead and any(name.partition(".")[0] in self.loaded_ahead for name in os.listdir(sys.path[0])):
            if self.packages.are_loaded:
                self.packages.start_without(arguments)
            for name in self.loaded_ahead:
                del sys.modules[name]
        self.packages.reseed()
        if "GRADER_TELL_REFUSALS" in variables:
            sys.meta_path.append(MissingModules)
        if "GRADER_STEER" in variables:
            grader_steer.steer(variables["GRADER_STEER"])
        elif "random" in sys.modules:
            sys.modules["random"].seed()
        if "GRADER_CALL" in variables:
            grader_call.call(variables["GRADER_CALL"], code.co_filename, self.main)
        else:
            grader_depth.count_from_caller(executes=True)
            exec(code, vars(self.main))

    def leave_quickly(self, status: int) -> None:
        """Skip tearing down the interpreter's own modules, unless the program may have put something there."""
        if len(sys.modules) != self.module_count or sys.stdout is not STDOUT or STDOUT.closed:
            return
        if "threading" in sys.modules and sys.modules["threading"].active_count() > 1:
            return
        # A Python that lacks this private function leaves the ordinary way.
        if not hasattr(atexit, "_run_exitfuncs"):
            return
        atexit._run_exitfuncs()
        # The interpreter's own teardown closes files and runs __del__ in an order of its own.
        for kind in set(map(type, gc.get_objects())) - PLAIN_KINDS:
            if hasattr(kind, "__del__"):
                return
        STDOUT.flush()
        sys.stderr.flush()
        os._exit(status)


def main() -> int:
    launcher = Launcher([name for name in sys.argv[1].split(",") if name])
    warm = os.environ.pop("GRADER_WARM", None)
    variables, arguments = launcher.await_run() if warm else (dict(os.environ), sys.argv[2:])
    status = 0
    try:
        if "GRADER_BUILD" in variables:
            build(variables["GRADER_BUILD"])
        else:
            launcher.run(variables, arguments)
    except SystemExit as request:
        if request.code is not None and not isinstance(request.code, int):
            raise
        status = (request.code or 0) & 0xFF
    except BaseException as error:
        report(error)
        status = 1
    launcher.leave_quickly(status)
    gc.unfreeze()
    return status
