"""Calls one function of a student's file, or runs a case's lines on it, whatever else the file does as it loads."""

import builtins
import io
import os
import sys
import time

import grader_depth

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import FrameType, ModuleType
    from typing import Any, NoReturn

DEEPEST_VALUE = 64
LONGEST_EVALUATED = 10_000
ESCAPES = {code: f"\\u{code:04x}" for code in [*range(32), *b'"\\']}
# The values of `ast.PyCF_ONLY_AST` and `__future__.annotations.compiler_flag`, since `ast` is slow to import.
ONLY_AST, FUTURE_ANNOTATIONS = 0x400, 0x1000000
# The first use makes the types of the tree, which would otherwise be done in each fork.
Module: "Any" = type(compile("", "", "exec", ONLY_AST))
Expression: "Any" = type(compile("0", "", "eval", ONLY_AST))
CASE_FILE = "<this case>"


class InputWanted(BaseException):
    """Ends a top-level statement that reads input."""


def interrupt(frame: "FrameType", event: str, argument: object) -> "Any":
    if event == "line":
        raise InputWanted
    return interrupt


class NoInput(io.StringIO):
    def read(self, *_: object) -> "NoReturn":
        # A bare `except` in a loop would ask for ever, so its handler is interrupted too.
        sys.settrace(lambda *_: None)
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_code is not load.__code__:
            frame.f_trace = interrupt
            frame = frame.f_back
        raise InputWanted

    readline = readlines = __next__ = read


def read(path: str) -> bytes:
    """A file object would have a fork copy many more pages."""
    file, data = os.open(path, os.O_RDONLY), b""
    while block := os.read(file, 4096 + len(data)):
        data += block
    os.close(file)
    return data


def load(path: str, namespace: "dict[str, Any]") -> "BaseException | None":
    """Run each top-level statement, going on past those that fail. Return the first error."""
    tree: Any = compile(read(path), path, "exec", ONLY_AST, dont_inherit=True)
    first_error = None
    flags = 0
    defined = {}
    grader_depth.count_from_caller(executes=True)
    for statement in tree.body:
        try:
            code = compile(Module([statement], []), path, "exec", flags, dont_inherit=True)
            flags = code.co_flags & FUTURE_ANNOTATIONS
            exec(code, namespace)
            if type(statement).__name__ in ("FunctionDef", "ClassDef"):
                defined[statement.name] = namespace[statement.name]
        except (InputWanted, SystemExit):
            pass
        except Exception as error:
            first_error = first_error or error
        sys.settrace(None)
    # A demonstration may end in `area = area(3)`.
    namespace.update((name, value) for name, value in defined.items() if not callable(namespace.get(name)))
    return first_error


def load_silently(path: str, namespace: "dict[str, Any]") -> "BaseException | None":
    kept = [os.dup(stream) for stream in range(3)]
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    sys.stdin, sleep = NoInput(), time.sleep
    time.sleep = lambda _seconds: None
    builtins.exit = builtins.quit = sys.exit  # type: ignore[assignment]
    try:
        return load(path, namespace)
    finally:
        sys.stdin, time.sleep = sys.__stdin__, sleep
        sys.stdout.flush()
        sys.stderr.flush()
        for stream, copy in enumerate(kept):
            os.dup2(copy, stream)


def decode(text: str) -> "Any":
    """Importing `json` costs more than most calls do, and the grader's JSON is nearly Python."""
    if len(text) < LONGEST_EVALUATED:
        return eval(text, {"null": None, "true": True, "false": False})
    # A student's file must not stand in for one of these modules, nor one of these for a student's file.
    folder, loaded = sys.path.pop(0), set(sys.modules)
    import json

    sys.path.insert(0, folder)
    for name in set(sys.modules) - loaded:
        del sys.modules[name]
    return json.loads(text)


def encode(value: object, depth: int = 0) -> str:
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, int) and value.bit_length() < 1000:
        return int.__repr__(value)
    if isinstance(value, float) and value - value == 0:
        return float.__repr__(value)
    if isinstance(value, str):
        return '"' + value.encode(errors="replace").decode().translate(ESCAPES) + '"'
    if depth < DEEPEST_VALUE:
        if isinstance(value, list):
            return encode_all(value, depth)
        if isinstance(value, tuple):
            return '{"$tuple":' + encode_all(value, depth) + "}"
        if isinstance(value, dict) and all(isinstance(key, str) and key[:1] != "$" for key in value):
            return "{" + ",".join(f"{encode(key)}:{encode(item, depth + 1)}" for key, item in value.items()) + "}"
        if isinstance(value, dict):
            return '{"$map":' + encode_all(map(list, value.items()), depth) + "}"
    try:
        shown = repr(value)
    except (TypeError, ValueError):  # its `__repr__` gives no text, or it has too many digits
        shown = f"<{type(value).__name__}>"
    return "{" + tagged(value, shown, depth) + ',"unrepresentable":' + encode(shown[:200]) + "}"


def encode_all(items: "Iterable[object]", depth: int) -> str:
    return "[" + ",".join(encode(item, depth + 1) for item in items) + "]"


def tagged(value: "Any", shown: str, depth: int) -> str:
    kind = type(value)
    if depth < DEEPEST_VALUE and isinstance(value, (set, frozenset)):
        return '"$set":' + encode_all(value, depth)
    if depth < DEEPEST_VALUE and kind.__module__ == "numpy" and hasattr(value, "tolist"):
        inner = value.tolist()
        return ('"$array":' if isinstance(inner, list) else '"$number":') + encode(inner, depth + 1)
    if kind.__module__ in ("decimal", "fractions") and str(value).lstrip("-")[:1].isdigit():
        return '"$number":' + encode(int(value) if value == int(value) else float(value), depth + 1)
    is_in_program = kind.__module__ == "submission" or os.path.exists(f"{kind.__module__}.py")
    # Python words an enum's members, and the student does not.
    is_own = is_in_program and not hasattr(kind, "__members__")
    # An address differs from run to run.
    text = f"<{kind.__name__}>" if " at 0x" in shown else shown
    return f'"$object":{encode(text)},"is_own":{encode(is_own)}'


def untag(value: "Any") -> object:
    if isinstance(value, list):
        return [untag(item) for item in value]
    if not isinstance(value, dict):
        return value
    kinds: dict[str, Any] = {"$tuple": tuple, "$set": set, "$map": dict, "$array": list}
    for tag in kinds.keys() & value.keys():
        return kinds[tag](untag(value[tag]))
    return {key: untag(item) for key, item in value.items()}


class ProgramNames(dict):  # type: ignore[type-arg]
    """Stands in for the built-ins of a case, which so sees the program's names as they are now, and replaces none."""

    def __init__(self, namespace: "dict[str, Any]") -> None:
        super().__init__(__import__=builtins.__import__, __build_class__=builtins.__build_class__)
        self.namespace = namespace

    def __missing__(self, name: str) -> object:
        # The `sum = 0` of a demonstration does not hide the built-in.
        if name in self.namespace and (callable(self.namespace[name]) or name not in vars(builtins)):
            return self.namespace[name]
        if name in vars(builtins):
            return vars(builtins)[name]
        for module in list(sys.modules.values()):
            names = getattr(module, "__dict__", {})
            if name in names and str(names.get("__file__")).startswith(os.environ["GRADER_FOLDER"]):
                return names[name]
        raise KeyError(name)


def run_code(path: str, namespace: "dict[str, Any]", code: str) -> "dict[str, object]":
    """Run a case's lines among the program's names. The last gives the value, if it is an expression."""
    load_error = load_silently(path, namespace)
    names = {"__builtins__": ProgramNames(namespace), "__name__": "case"}
    grader_depth.count_from_caller(executes=True)
    tree: Any = compile(code, CASE_FILE, "exec", ONLY_AST, dont_inherit=True)
    last = tree.body.pop().value if tree.body and type(tree.body[-1]).__name__ == "Expr" else None
    try:
        exec(compile(tree, CASE_FILE, "exec", dont_inherit=True), names)
        value = last and eval(compile(Expression(last), CASE_FILE, "eval", dont_inherit=True), names)
    except NameError as error:
        raise load_error if isinstance(load_error, ImportError) else error from None
    return {"returned": value}


def raised(error: BaseException) -> "dict[str, object]":
    frame = error.__traceback__
    while frame and frame.tb_next:
        frame = frame.tb_next
    is_in_case = frame is not None and frame.tb_frame.f_code.co_filename in (CASE_FILE, __file__)
    message = str(error.args[0]) if isinstance(error, KeyError) and error.args else str(error)
    return {"types": [kind.__name__ for kind in type(error).__mro__], "message": message, "is_in_case": is_in_case}


def outcome(path: str, namespace: "dict[str, Any]", request: "dict[str, Any]") -> "dict[str, object]":
    name, keywords = request["function"], {key: untag(value) for key, value in request["keywords"].items()}
    arguments = [untag(item) for item in request["tagged_args"]] if request["tagged_args"] else request["args"]
    before = encode(arguments)
    load_error = load_silently(path, namespace)
    function = namespace.get(name)
    if not callable(function):
        return {"missing": [key for key, value in namespace.items() if getattr(value, "__globals__", 0) is namespace]}
    grader_depth.count_from_caller(executes=False)
    try:
        value = function(*arguments, **keywords)
        return {"returned": value} if encode(arguments) == before else {"changed": [value, arguments]}
    except SystemExit as ending:
        if ending.code:
            raise
        return {"returned": None}
    except TypeError as error:
        code = getattr(getattr(function, "__wrapped__", function), "__code__", None)
        if code and error.__traceback__ and not error.__traceback__.tb_next:
            return {"wrong_arguments": f"{name}({', '.join(code.co_varnames[: code.co_argcount])})"}
        raise
    except NameError as error:
        # The name is missing because the import that should have made it failed.
        raise load_error if isinstance(load_error, ImportError) else error from None


def call(exchange: str, path: str, module: "ModuleType") -> None:
    request, namespace = decode(read(exchange).decode()), vars(module)
    code, result = request["code"], ""
    namespace["__name__"] = "submission"
    # A case may import the program by its file's name.
    stem = path.rpartition("/")[2].rpartition(".")[0]
    names = {"submission", stem} if code and stem not in sys.modules else {"submission"}
    for name in names:
        sys.modules[name] = module
    try:
        result = encode(run_code(path, namespace, code) if code else outcome(path, namespace, request))
    except (Exception, SystemExit) as error:
        result = encode({"raised": raised(error)})
        raise
    finally:
        for name in names:
            sys.modules.pop(name, None)
        # Emptying the file first would make the file system write it to the disk.
        file = os.open(exchange, os.O_WRONLY)
        os.ftruncate(file, os.write(file, result.encode()))
        os.close(file)
