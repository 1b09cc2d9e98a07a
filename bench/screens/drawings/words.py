"""Words."""

from collections.abc import Sequence

from ....kernels.games.words.batch import HIDDEN, OTHER_LETTER, REVEAL, guess_parts
from ....kernels.games.words.game import Words
from ....kernels.single_game import SingleGame
from ....reports.folder.frames import Cell, Frame, Part, facts_part
from ._drawing import Drawing


class WordsDrawing(Drawing[Words]):
    def frame(self, single: SingleGame, best: Sequence[int]) -> Frame:
        view, alphabet, frame = single.batch.view(), self.game.alphabet, []
        answers, shown, wrong = (
            each[0].tolist() for each in (single.batch.answers, view.shown, view.wrong)
        )
        guesses = [move for move in single.moves[-1:] if move not in (REVEAL, OTHER_LETTER)]
        guessed = [guess_parts(move)[:2] for move in guesses]
        for word, length in enumerate(view.lengths[0].tolist()):
            hidden = [letter == HIDDEN for letter in shown[word][:length]]
            slots = [
                Cell(alphabet[letter], "hidden" * is_hidden)
                for letter, is_hidden in zip(answers[word], hidden, strict=False)
            ]
            slots = self.with_news(word, slots)
            for place, missed in enumerate(wrong[word][:length]):
                if missed and hidden[place]:
                    letters = "".join(each for k, each in enumerate(alphabet) if missed >> k & 1)
                    style = "hidden" + " wrong" * ((word, place) in guessed)
                    slots[place] = Cell(slots[place].text, style, letters)
            frame.append(Part("slots", slots, label=str(word + 1)))
        return [*frame, facts_part(("Attempts", view.attempts[0]), ("Reveals", view.reveals[0]))]


DRAWING = WordsDrawing
