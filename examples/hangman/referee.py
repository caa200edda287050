import re

from grader_referee import Game, check_range, games, run

WORDS = ("python", "banana", "letter", "window", "jazz")
LIVES = 6
SETUP = ()  # lines to type first, if the grader cannot find its own way to the game
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ" if WORDS[0].isupper() else "abcdefghijklmnopqrstuvwxyz"
HITS = {word.lower(): "".join(it for it in LETTERS if it.lower() in word.lower()) for word in WORDS}


def hits(game: Game) -> str:
    found = "".join(sorted(set(LETTERS) - set(game.groups(LETTERS)[0])))  # most letters are misses
    assert found in HITS.values(), f"The right letters in this game are `{found}`, which make no word of the list."
    return found


def shows(game: Game, word: str, guessed: str) -> bool:
    board = (it if it in guessed.lower() else r"[^\s\da-wyz]" if "a" <= it <= "z" else ".?" for it in word)
    return bool(re.search(r"""[\s,'"|│\[\]]*""".join(board), game.printed, re.I))


def rules() -> None:
    for game in games(20):
        misses = sorted(set(LETTERS) - set(right := hits(game)))
        game = game.type(*misses[: LIVES - 1])
        assert not game.is_over and game.type(misses[LIVES - 1]).means("a loss").is_over, f"Miss {LIVES} should lose."
        for count in range(1, len(right)):
            game = game.type(right[count - 1])
            assert not game.is_over, "The game ended before the word was complete."
            assert any(shows(game, it, right[:count]) for it in HITS if HITS[it] == right), "Show the word so far."
        assert game.type(right[-1]).means("a win").is_over, "The game went on after the word was complete."


def choice() -> None:
    places = list(dict.fromkeys(HITS.values()))
    check_range("The words' places in the list", lambda game: places.index(hits(game)) + 1, 1, len(places))


run(answers=LETTERS, setup=SETUP)
