"""Takes an arithmetic quiz."""

import re

from grader_referee import Game, check_range, games, review, run

OPERATORS = "+-*"
LOW, HIGH = 1, 10
QUESTIONS = 5  # 0 for any number
SETUP = ()  # lines to type first, if the grader cannot find its own way to the game
SIGNS = {"+": r"\+|plus|and|m[aá]i?s", "-": "[-−]|minus|menos", "*": r"[*x×]|times|mult\D+|por", "/": r"[/÷]|div\D+"}
SUM = r"(-?\d+)\)?\s*(" + "|".join(SIGNS[it] for it in OPERATORS) + r")\s*\(?(-?\d+)"


def read(game: Game) -> "tuple[int, str, int]":
    one, sign, other = (re.findall(SUM, game.printed, re.I) or review("What is the question?"))[-1]
    return int(one), next(it for it in OPERATORS if re.fullmatch(SIGNS[it], sign, re.I)), int(other)


def marking() -> None:
    for game in games(8):
        for asked in range(1, (QUESTIONS or 3) + 1):
            one, sign, other = read(game)
            answer = {"+": one + other, "-": one - other, "*": one * other, "/": one / (other or 1)}[sign]
            if answer == int(answer):
                game.type(int(answer) + (-1) ** asked if answer else 1).means("wrong")
                game.type(int(answer)).means("right")
            game = game.type(int(answer) if answer == int(answer) else answer)
            if game.is_over:
                break
        assert not QUESTIONS or (game.is_over and asked == QUESTIONS), f"There should be {QUESTIONS} questions."


def operands() -> None:
    plain = set(OPERATORS) & set("+*") or set(OPERATORS)  # a difference or a quotient is often made to come out even
    check_range("The numbers", lambda game: read(game)[::2] if read(game)[1] in plain else None, LOW, HIGH)


run(shows=SUM, setup=SETUP)
