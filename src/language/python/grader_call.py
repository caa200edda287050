"""Calls one function of a student's file, whatever else the file does when it is loaded."""

import builtins
import io
import os
import sys
import time

import grader_depth

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any, NoReturn

DEEPEST_VALUE = 64
LONGEST_EVALUATED = 10_000
ESCAPES = {code: f"\\u{code:04x}" for code in [*range(32), *b'"\\']}
# The values of `ast.PyCF_ONLY_AST` and `__future__.annotations.compiler_flag`, since `ast` is slow to import.
ONLY_AST, FUTURE_ANNOTATIONS = 0x400, 0x1000000
# The first use makes the types of the tree, which would otherwise be done in each fork.
Module: "Any" = type(compile("", "", "exec", ONLY_AST))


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


def load(path: str, namespace: "dict[str, Any]") -> "BaseException | None":
    """Run each top-level statement, going on past those that fail. Return the first error."""
    with open(path, "rb") as file:
        tree: Any = compile(file.read(), path, "exec", ONLY_AST, dont_inherit=True)
    first_error = None
    flags = 0
    grader_depth.count_from_caller(executes=True)
    for statement in tree.body:
        try:
            code = compile(Module([statement], []), path, "exec", flags, dont_inherit=True)
            flags = code.co_flags & FUTURE_ANNOTATIONS
            exec(code, namespace)
        except (InputWanted, SystemExit):
            pass
        except Exception as error:
            first_error = first_error or error
        sys.settrace(None)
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
    if isinstance(value, (list, tuple)) and depth < DEEPEST_VALUE:
        return "[" + ",".join(encode(item, depth + 1) for item in value) + "]"
    if isinstance(value, dict) and depth < DEEPEST_VALUE:
        return "{" + ",".join(f"{encode(str(key))}:{encode(item, depth + 1)}" for key, item in value.items()) + "}"
    try:
        shown = repr(value)[:200]
    except (TypeError, ValueError):  # its `__repr__` gives no text, or it has too many digits
        shown = f"<{type(value).__name__}>"
    return '{"unrepresentable":' + encode(shown) + "}"


def outcome(path: str, namespace: "dict[str, Any]", name: str, arguments: "list[object]") -> "dict[str, object]":
    load_error = load_silently(path, namespace)
    function = namespace.get(name)
    if not callable(function):
        return {"missing": [key for key, value in namespace.items() if getattr(value, "__globals__", 0) is namespace]}
    grader_depth.count_from_caller(executes=False)
    try:
        return {"returned": function(*arguments)}
    except SystemExit as request:
        if request.code:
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


def call(exchange: str, path: str, module: object) -> None:
    with open(exchange, encoding="utf-8") as file:
        request = decode(file.read())
    namespace = vars(module)
    namespace["__name__"] = "submission"
    sys.modules["submission"] = sys.modules["__main__"]
    result = encode(outcome(path, namespace, request["function"], request["args"]))
    del sys.modules["submission"]
    with open(exchange, "w", encoding="utf-8") as file:
        file.write(result)
