"""Builds or runs a student's program, as `python main.py` would, in a fresh or a forked interpreter.

Imports here are built into the interpreter, so that no file of the student's can stand in for one.
"""

import sys

MODULES_AT_START = set(sys.modules)

import atexit  # noqa: E402
import builtins  # noqa: E402
import gc  # noqa: E402
import marshal  # noqa: E402
import os  # noqa: E402

import grader_call  # noqa: E402
import grader_steer  # noqa: E402

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

SUPPORT_FOLDER = sys.path[0]
STDOUT = sys.stdout


def input(prompt: object = "", /) -> str:
    """On a terminal the built-in prompts on standard error, and cuts a last line that has no line break."""
    sys.stdout.write(str(prompt))
    sys.stdout.flush()
    line = sys.stdin.readline()
    if not line:
        raise EOFError("EOF when reading a line")
    return line[:-1] if line.endswith("\n") else line


def await_run() -> "list[str]":
    """Return once in each fork, with that run's arguments. The preloaded library answers this path."""
    gc.freeze()
    variables, _, arguments = os.readlink("/grader/next-run").partition("\x1e")
    for variable in variables.split("\x1f")[:-1]:
        name, _, value = variable.partition("=")
        os.environ[name] = value
    return arguments.split("\x1f")[:-1]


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
        file.write(marshal.dumps(code))


def forget_hidden_modules(folder: str) -> None:
    """What was loaded ahead must not stand in for a student's file of the same name."""
    if any(name.partition(".")[0] in LOADED_AHEAD for name in os.listdir(folder)):
        for name in LOADED_AHEAD:
            if name not in sys.builtin_module_names:
                del sys.modules[name]


def run(folder: str, arguments: "list[str]", main: "ModuleType") -> None:
    with open(folder + "/code", "rb", buffering=0) as file:
        code = marshal.loads(file.read())
    path = os.getcwd() + "/" + code.co_filename
    sys.argv = [code.co_filename, *arguments]
    sys.path[0] = path.rpartition("/")[0]
    forget_hidden_modules(sys.path[0])
    vars(main).update(__file__=path, __cached__=None, __builtins__=builtins, __annotations__={})
    sys.modules["__main__"] = main
    if "GRADER_STEER" in os.environ:
        grader_steer.steer(os.environ["GRADER_STEER"])
    elif "random" in sys.modules:
        sys.modules["random"].seed()
    if "GRADER_CALL" in os.environ:
        grader_call.call(os.environ.pop("GRADER_CALL"), code.co_filename, main)
    else:
        exec(code, vars(main))


def report(error: BaseException) -> None:
    """Print the traceback without the frames of these files."""
    frames = []
    frame, error.__traceback__ = error.__traceback__, None
    while frame:
        frames.append(frame)
        frame = frame.tb_next
    for frame in reversed(frames):
        if not frame.tb_frame.f_code.co_filename.startswith(SUPPORT_FOLDER):
            frame.tb_next, error.__traceback__ = error.__traceback__, frame
    sys.excepthook(type(error), error, error.__traceback__)


def leave_quickly(status: int) -> None:
    """Skip tearing down the interpreter's own modules, unless the program may have put something there."""
    if len(sys.modules) != MODULE_COUNT or sys.stdout is not STDOUT or sys.stdout.closed:
        return
    if "threading" in sys.modules and sys.modules["threading"].active_count() > 1:
        return
    atexit._run_exitfuncs()
    # The interpreter's own teardown closes files and runs __del__ in an order of its own.
    if any(hasattr(kind, "__del__") for kind in set(map(type, gc.get_objects()))):
        return
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def start(arguments: "list[str]") -> int:
    main = type(sys)("__main__")
    status = 0
    try:
        if "GRADER_BUILD" in os.environ:
            build(os.environ["GRADER_BUILD"])
        else:
            run(os.environ.pop("GRADER_BUILT"), arguments, main)
    except SystemExit as request:
        if request.code is not None and not isinstance(request.code, int):
            raise
        status = (request.code or 0) & 0xFF
    except BaseException as error:
        report(error)
        status = 1
    leave_quickly(status)
    return status


for wanted in filter(None, sys.argv[1].split(",")):
    __import__(wanted)
for own in ("grader_call", "grader_steer"):
    del sys.modules[own]
LOADED_AHEAD = set(sys.modules) - MODULES_AT_START
MODULE_COUNT = len(sys.modules)
# Keeps this module alive once the student's has taken its name.
LAUNCHER = sys.modules["__main__"]
builtins.input = input
sys.exit(start(await_run() if os.environ.pop("GRADER_WARM", None) else sys.argv[2:]))
