from grader_referee import Game, check_range, game_with, games, run


def card(game: Game) -> int:
    assert game.numbers, "No card is shown."
    return int(game.numbers[-1])


def results() -> None:
    for game in games(40):
        for call in ("h", "l"):
            after = game.type(call)
            is_right = card(after) > card(game) if call == "h" else card(after) < card(game)
            after.means("a win" if is_right else "a loss")
            assert after.is_over, "The game should be over after one call."
    lowest = game_with(1, card, 1, 13)
    if lowest:
        lowest.type("l").means("a loss")


def cards() -> None:
    check_range("The first cards", card, 1, 13)
    check_range("The second cards", lambda game: card(game.type("h")), 1, 13)


run(answers=["h", "l"])
