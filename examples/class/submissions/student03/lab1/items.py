def outcome(sentence):
    letters = "".join(sentence.split()).casefold()
    stars, shells = letters.count("star"), letters.count("shell")
    if stars == shells:
        return "Just drive."
    return "INVINCIBLLLLE!" if stars > shells else "CRASH!"
