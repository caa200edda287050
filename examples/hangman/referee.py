import re

from grader_referee import Game, check_range, games, run

WORDS = ("python", "banana", "letter", "window", "jazz")
LIVES = 6
SETUP = ()  # lines to type first, if the grader cannot find its own way to the game
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ" if WORDS[0].isupper() else "abcdefghijklmnopqrstuvwxyz"
SETS = {"".join(it for it in LETTERS if it in word): word for word in WORDS}


def hits(game: Game) -> str:
    found = "".join(sorted(set(LETTERS) - set(game.groups(LETTERS)[0])))  # most letters are misses
    assert found in SETS, f"The right letters in this game are `{found}`, and no word of the list has just those."
    return found


def shows(game: Game, word: str, guessed: str) -> bool:
    board = (it if it in guessed else r"[^\s\da-wyz]" if it in LETTERS else ".?" for it in word)
    return bool(re.search(r"""[\s,'"|\[\]]*""".join(board), game.printed, re.I))


def rules() -> None:
    for game in games(20):
        right = hits(game)
        words, misses = [it for it in WORDS if set(it) & set(LETTERS) == set(right)], sorted(set(LETTERS) - set(right))
        game = game.type(*misses[: LIVES - 1])
        assert not game.is_over and game.type(misses[LIVES - 1]).means("a loss").is_over, f"Miss {LIVES} should lose."
        for count in range(1, len(right)):
            game = game.type(right[count - 1])
            assert not game.is_over, "The game ended before the word was complete."
            assert any(shows(game, it, right[:count]) for it in words), "The letters found are not shown in place."
        assert game.type(right[-1]).means("a win").is_over, "The game went on after the word was complete."


def choice() -> None:
    check_range("The words' places in the list", lambda game: list(SETS).index(hits(game)) + 1, 1, len(SETS))


run(answers=LETTERS, setup=SETUP)
