"""Plays rock-paper-scissors. A move is 0, 1 or 2, and each beats the one before it."""

import re

from grader_referee import Game, check_choices, games, review, run

KEYS = ("rock", "paper", "scissors")
ROUNDS = 0  # 0 for any number
SETUP = ()  # lines to type first, if the grader cannot find its own way to the game
NAMES = ("rock|stone|piedra|pedra", "paper|papel", "scissor|tijera|tesoura")


def theirs(game: Game) -> int:
    """The computer's move: the one that ties, or else the one that the three replies name most."""
    replies = [game.type(key) for key in KEYS]
    named = [{move for move in range(3) if re.search(NAMES[move], it.reply, re.I)} for it in replies]
    scores = [(replies[move].says("a tie"), sum(move in it for it in named)) for move in range(3)]
    move = scores.index(max(scores))
    assert not scores[move][0] or named[move] in (set(), {move}, {0, 1, 2}), "Two different moves are called a tie."
    return move if scores.count(max(scores)) == 1 else review("What did the computer play?")


def results() -> None:
    for game in games(20):
        move = theirs(game)
        for ahead, outcome in enumerate(("a tie", "a win", "a loss")):
            game.type(KEYS[(move + ahead) % 3]).means(outcome)
        for played in range(1, ROUNDS + 1):  # with no ties, which may or may not count
            game = min((game.type(key) for key in KEYS), key=lambda it: it.says("a tie"))
            assert game.is_over == (played == ROUNDS), f"The game should have exactly {ROUNDS} rounds."


def moves() -> None:
    check_choices("The computer's move", lambda game: f"`{KEYS[theirs(game)]}`", [f"`{key}`" for key in KEYS])
    if ROUNDS != 1 and all(it.type(KEYS[0]).again() for it in games(8)):
        pairs = ((game, game.type(KEYS[0]).again()) for game in games(40))
        assert any(two and theirs(one) != theirs(two) for one, two in pairs), "The computer never changes its move."


run(answers=KEYS, setup=SETUP)
