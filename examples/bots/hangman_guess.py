"""playout run hangman examples/bots/hangman_guess.py frequency --games 1000"""


def guess(discovered, missed, lives):
    """Vowels first, then the commonest consonants."""
    for letter in "eaiousrntlcdgpmhbyfvkwxqzj":
        if letter not in discovered and letter not in missed:
            return letter
