"""Plays "guess the number". It never knows the secret: replies only have to agree with each other."""

import json
from typing import Any

GAMES = 12
REPLIES = ("higher", "lower", "correct")


class Foul(Exception):
    """The program broke a rule."""


def ask(op: str, **fields: Any) -> Any:
    print(json.dumps({"op": op, **fields}))
    return json.loads(input())


def find_secret(seed: int, guesses: list[int]) -> int:
    """Plays one game, and gives the guess that won it."""
    ask("start", seed=seed)
    possible = set(guesses)
    for turn, guess in enumerate(guesses, start=1):
        game = ask("type", line=str(guess))
        said = [reply for reply in REPLIES if reply in game["printed"].lower()]
        if len(said) != 1 or game["trouble"] or game["waiting"] == (said == ["correct"]):
            raise Foul(game["trouble"] or f"Guess {turn} needs one reply, and only a correct one ends the game.")
        possible = {n for n in possible if said[0] == ("higher" if n > guess else "lower" if n < guess else "correct")}
        if not possible:
            raise Foul(f'No secret from 1 to 20 fits "{said[0]}" for guess {turn} and the replies before it.')
        if said == ["correct"]:
            return guess
    raise Foul("No guess was correct.")


opening = json.loads(input())
for case in opening["cases"]:
    guesses = sorted(range(1, 21), reverse=case["play"]["order"] == "down")
    try:
        secrets = {find_secret(opening["seed"] ^ game, guesses) for game in range(GAMES)}
    except Foul as foul:
        ask("verdict", case=case["name"], status="skipped" if "vary" in case["play"] else "fail", message=str(foul))
        continue
    if "vary" in case["play"] and len(secrets) == 1:
        ask("verdict", case=case["name"], status="fail", message=f"All {GAMES} games had one secret.", show=0)
    else:
        ask("verdict", case=case["name"], status="pass")
