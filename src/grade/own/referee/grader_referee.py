"""What a referee needs in order to play a game. `docs/referees.md` describes it.

A case is a function with plain assertions. Call `run` on the referee's last line.
"""

from __future__ import annotations

import json
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NoReturn

__all__ = [
    "Game",
    "check_choices",
    "check_differ",
    "check_range",
    "game_with",
    "games",
    "review",
    "run",
    "settings",
    "tells_time",
]

# Standard output carries the protocol, so what a referee prints goes with its errors.
_requests, sys.stdout = sys.stdout, sys.stderr
_opening = json.loads(sys.stdin.readline())
_latest: Game | None = None

settings: dict[str, Any] = _opening["settings"] or {}


class _Verdict(BaseException):
    """Ends a case. It is no `Exception`, so that a referee's own handlers let it through."""

    def __init__(self, status: str, message: str = "") -> None:
        self.status, self.message = status, message


def _ask(op: str, **fields: Any) -> Any:
    print(json.dumps({"op": op, **fields}), file=_requests, flush=True)
    reply = json.loads(sys.stdin.readline())
    if "error" in reply:
        raise ValueError(reply["error"])
    if reply.get("found", "pass") != "pass":
        # The grader has the finding already, and it outweighs this pass.
        raise _Verdict("pass")
    return reply


class Game:
    """One point of one game. It never changes, so several answers can be tried from it."""

    def __init__(self, point: dict[str, Any]) -> None:
        self._at: int = point["at"]
        self.printed: str = point["printed"]
        self.reply: str = point["reply"]
        self.clock: float = point["clock"]
        self._is_over: bool = point["over"]
        self._show()

    def _show(self) -> None:
        global _latest
        _latest = self

    def _ask(self, op: str, **fields: Any) -> Any:
        self._show()
        return _ask(op, at=self._at, **fields)

    @property
    def is_over(self) -> bool:
        """Whether the program has ended, offers to play again, or is back at its menu."""
        self._show()
        return self._is_over

    @property
    def numbers(self) -> list[Any]:
        """The numbers in `printed`, in their order. Whole ones are of type `int`."""
        return [int(it) if it == int(it) else it for it in self._ask("numbers")["numbers"] if it is not None]

    def type(self, *lines: object, after: float = 0) -> Game:
        """The game after these lines. `after` is how many seconds pass before each."""
        game = self
        for line in lines:
            game = Game(game._ask("answer", line=str(line), seconds=float(after)))
        return game

    def again(self) -> Game | None:
        """The game at its next question, past any offer to play again. `None` if there is none."""
        point = self._ask("again")
        return Game(point) if point else None

    def groups(self, lines: Iterable[object]) -> list[list[str]]:
        """The lines that get the same reply here, with the largest group first."""
        return sorted(self._ask("groups", lines=_texts(lines))["groups"], key=len, reverse=True)

    def secret(self, least: int, most: int) -> int:
        """The one number that is treated unlike all the others here. The case fails if there is none."""
        secret: int | None = self._ask("secret", least=int(least), most=int(most))["secret"]
        if secret is None:
            raise _Verdict("fail", f"No number from {least} to {most} wins this game.")
        return secret

    def says(self, outcome: str) -> bool:
        """Whether the reply plainly states this outcome."""
        return bool(self._ask("says", outcome=str(outcome))["says"])

    def means(self, outcome: str) -> Game:
        """Demands that the reply mean this outcome. That is judged when the case ends."""
        self._ask("means", outcome=str(outcome))
        return self


def _texts(lines: Iterable[object]) -> list[str]:
    return [str(line) for line in lines]


def games(count: int) -> Iterator[Game]:
    """So many different games, each at its first question."""
    return (Game(_ask("begin", game=number)) for number in range(count))


def _measuring(measure: Callable[[Game], object], op: str, **fields: Any) -> Any:
    reply = _ask(op, **fields)
    while "measure" in reply:
        reply = _ask("measured", value=measure(Game(reply["measure"])))
    return reply


def check_range(name: str, measure: Callable[[Game], object], least: int, most: int) -> None:
    """Checks that a number covers its range. `measure` gives a game's number, a list of them, or `None`."""
    _measuring(measure, "check_range", name=str(name), least=int(least), most=int(most))


def check_choices(name: str, measure: Callable[[Game], object], choices: Iterable[object]) -> None:
    """Checks that `measure` gives each of the choices in some game."""
    _measuring(lambda game: str(measure(game)), "check_choices", name=str(name), choices=_texts(choices))


def check_differ(name: str, measure: Callable[[Game], object]) -> None:
    """Checks that `measure` does not give the same in every game."""
    _measuring(lambda game: str(measure(game)), "check_differ", name=str(name))


def game_with(value: int, measure: Callable[[Game], object], least: int, most: int) -> Game | None:
    """A game in which `measure` gives this value. `None` if the draw behind it cannot be set."""
    point = _measuring(measure, "set_number", value=int(value), least=int(least), most=int(most))
    return Game(point) if point else None


def tells_time(*endings: Game) -> bool:
    """Whether each of these games shows how long it took, all in the same format."""
    return bool(_ask("tells_time", at=[game._at for game in endings])["tells_time"])


def review(message: str) -> NoReturn:
    """Leaves the case to a person."""
    raise _Verdict("review", str(message))


def _judge(case: dict[str, Any]) -> None:
    global _latest
    play = dict(case["play"]) if isinstance(case["play"], dict) else {"function": case["play"]}
    name = play.pop("function", None)
    function = getattr(sys.modules["__main__"], str(name), None)
    if not callable(function):
        raise LookupError(f'the `play` of the case "{case["name"]}" must name a function, and there is no {name!r}')
    _latest, mistake = None, None
    try:
        function(**play)
        verdict = _Verdict("pass")
    except AssertionError as error:
        rule = traceback.extract_tb(error.__traceback__)[-1].line
        verdict = _Verdict("fail", str(error).strip() or f"The game broke this rule: {rule}")
        # The same assertion is the same mistake, whatever numbers its message holds.
        mistake = re.sub(r"\d+", "#", verdict.message)
    except _Verdict as given:
        verdict = given
    at = _latest._at if _latest else None
    _ask("verdict", case=case["name"], status=verdict.status, message=verdict.message, mistake=mistake, at=at)


def run(*, answers: Iterable[object] = (), shows: str | None = None, setup: Iterable[object] = ()) -> None:
    """Judges each case. The arguments describe the game's first question."""
    _ask("question", answers=_texts(answers), shows=shows, setup=_texts(setup))
    for case in _opening["cases"]:
        _judge(case)
