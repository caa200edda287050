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
    went_on: list[str] = []
    for start in games(10):
        secret, game = start.secret(LOW, HIGH), start
        wrong = sorted(set(range(LOW, HIGH + 1)) - {secret}, key=lambda guess: abs(guess - secret))
        for guess in {LOW, HIGH, *wrong[:2]} - {secret} if TRIES != 1 else ():
            miss(start, guess, secret)
        for guess in reversed(wrong[1 : TRIES or 16]):
            game = miss(game, guess, secret)
        ends = {"the right guess": start.type(secret).means("a win"), "a late win": game.type(secret).means("a win")}
        if 0 < TRIES <= len(wrong):
            lost = ends[f"{TRIES} wrong guesses"] = game.type(wrong[0])
            assert not lost.says("a win"), "The player ran out of tries, and was told of a win."
        for event, end in ends.items():  # a new game may start unasked, but it seldom has the same secret
            went_on += [event] if not end.is_over and end.secret(LOW, HIGH) == secret else []
            assert went_on.count(event) < 9, f"The game went on after {event}."


def secrets() -> None:
    check_range("The secrets", lambda game: game.secret(LOW, HIGH), LOW, HIGH)


run(answers=range(LOW, HIGH + 1), setup=SETUP)
