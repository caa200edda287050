"""Plays "guess the number"."""

from grader_referee import Game, check_range, games, run

LOW, HIGH = 1, 20
TRIES = 0  # 0 for no limit
SETUP = ()  # lines to type first, if the grader cannot find its own way to the game


def miss(game: Game, guess: int, secret: int) -> Game:
    game = game.type(guess).means("too low" if guess < secret else "too high")
    assert not game.is_over, "The game ended while the player still had a try."
    return game


def replies() -> None:
    for start in games(10):
        secret, game = start.secret(LOW, HIGH), start
        wrong = sorted(set(range(LOW, HIGH + 1)) - {secret}, key=lambda guess: abs(guess - secret))
        for guess in {LOW, HIGH} - {secret} if TRIES != 1 else ():
            miss(start, guess, secret)
        for guess in wrong[: (TRIES or 16) - 1]:
            game = miss(game, guess, secret)
        for point in (start, game):
            assert point.type(secret).means("a win").is_over, "The game went on after the right guess."
        if 0 < TRIES <= len(wrong):
            lost = game.type(wrong[-1])
            assert lost.is_over, f"The game should be over after {TRIES} wrong guesses."
            assert not lost.says("a win"), "The player ran out of tries, and was told of a win."


def secrets() -> None:
    check_range("The secrets", lambda game: game.secret(LOW, HIGH), LOW, HIGH)


run(answers=range(LOW, HIGH + 1), setup=SETUP)
