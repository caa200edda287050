import re

from grader_referee import Game, check_range, games, review, run

WORDS, LIVES = ("python", "banana", "letter", "window", "jazz"), 6
SETUP = ()  # lines to type first, if the grader cannot find its own way to the game
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ" if WORDS[0].isupper() else "abcdefghijklmnopqrstuvwxyz"
BY_HITS = {"".join(it for it in LETTERS if it.lower() in word.lower()): word.lower() for word in WORDS}


def hits(game: Game) -> str:
    found = "".join(sorted(set(LETTERS) - set(game.groups(LETTERS)[0])))  # most letters are misses
    assert found in BY_HITS, f"The right letters in this game are `{found}`, which make no word of the list."
    return found


def shows(game: Game, word: str, guessed: str) -> bool:
    board = (it if it in guessed.lower() else r"[^\s\da-wyz]" if "a" <= it <= "z" else ".?" for it in word)
    return bool(re.search(r"""[\s,'"|│\[\]]*""".join(board), game.printed, re.I))


def rules() -> None:
    doubts, starts = 0, [game.printed.lower() for game in games(20)]
    for game in games(20):
        *misses, last = sorted(set(LETTERS) - set(right := hits(game)))[:LIVES]
        doubts += game.printed.lower().count(BY_HITS[right]) > min(it.count(BY_HITS[right]) for it in starts)
        assert not (game := game.type(*misses)).is_over, f"The game should go on until miss {LIVES}."
        assert game.type(last).means("a loss").is_over, f"Miss {LIVES} should lose."
        for count in range(1, len(right)):
            assert not (game := game.type(right[count - 1])).is_over, "The game ended before the word was complete."
            doubts += not shows(game, BY_HITS[right], right[:count])
        assert game.type(right[-1]).means("a win").is_over, "The game went on after the word was complete."
    assert not doubts or review("Does it show the word so far, and no more?")


def choice() -> None:
    check_range("The words' places in the list", lambda game: list(BY_HITS).index(hits(game)) + 1, 1, len(BY_HITS))


run(answers=LETTERS, setup=SETUP)
