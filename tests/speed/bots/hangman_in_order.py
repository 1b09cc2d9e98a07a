"""Uses no chance, so nothing has to be seeded for it."""


def guess(discovered, missed, lives):
    for letter in "etaoihnsrdlumwcyfgpbvkxjqz":
        if letter not in discovered and letter not in missed:
            return letter
