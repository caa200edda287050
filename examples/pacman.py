def pacman(word: str) -> None:
    """Draw Pac-Man where the first ghost letter stops him."""
    eaten = 0
    while eaten < len(word) and word[eaten].lower() not in "ghost":
        eaten += 1
    print("_" * eaten + "<" + word[eaten:])
