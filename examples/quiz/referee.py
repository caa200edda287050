import re

from grader_referee import Game, check_range, games, review, run

OPERATORS, LOW, HIGH, QUESTIONS = "+-*", 1, 10, 5  # 0 questions for any number
SETUP = ()  # lines to type first, if the grader cannot find its own way to the game
SIGNS = {"+": r"\+|plus|and|m[aá]i?s", "-": "[-−]|minus|menos", "*": r"[*x×]|times|mult\D+|por", "/": r"[/÷]|div\D+"}
SUM = r"(-?\d+)\)?\s*(" + "|".join(SIGNS[it] for it in OPERATORS) + r")\s*\(?(-?\d+)"


def read(game: Game) -> "tuple[int, str, int]":
    one, sign, other = (re.findall(SUM, game.printed, re.I) or review("What is the question?"))[-1]
    return int(one), next(it for it in OPERATORS if re.fullmatch(SIGNS[it], sign, re.I)), int(other)


def marking() -> None:
    signs: set[str] = set()
    for game in games(15):
        asked: list[object] = []
        while not game.is_over and len(asked) < (QUESTIONS or 5):
            one, sign, other = question = read(game)
            answer = {"+": one + other, "-": one - other, "*": one * other, "/": one / (other or 1)}[sign]
            if answer % 1:
                break  # a quotient may be rounded in several ways
            game.type(int(answer) + (-1 if answer > 1 and len(asked) % 2 else 1)).means("wrong")
            game, asked, signs = game.type(int(answer)).means("right"), [*asked, question], signs | {sign}
        else:
            assert not QUESTIONS or (game.is_over and len(asked) == QUESTIONS), f"Ask exactly {QUESTIONS} questions."
            assert len(asked) < 5 or len(set(asked)) > 1, "All the questions of a quiz are the same."
    assert signs >= set(OPERATORS) - {"/"} or len(asked) < 3 or review(f"Only {' '.join(sorted(signs))} came up.")


def operands() -> None:
    plain = set(OPERATORS) & set("+*") or set("-")  # a difference or a quotient is often made to come out even
    is_sorted = len({one < other for one, sign, other in map(read, games(40)) if sign in plain and one != other}) < 2
    for part in [slice(0, 3, 2)] if is_sorted else [slice(0, 1), slice(2, 3)]:  # both together, or each by itself
        check_range("The numbers", lambda it: read(it)[part] if read(it)[1] in plain else None, LOW, HIGH)  # noqa: B023


run(shows=SUM, setup=SETUP)
