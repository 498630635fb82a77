"""A strategy tree as a solver: the guesses against each answer, from a file or from Python."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from evolve.arrays import WordIds
from evolve.engine.frontier import Position
from evolve.engine.given_policy import GivenPolicy, State
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy
from evolve.errors import EvolveError, located
from evolve.sheets.lines import content_lines, words_of
from evolve.wordle.feedback import MAX_TURNS, Clue
from evolve.wordle.notation import position_name


class Line(NamedTuple):
    """One game: its guesses, ending with the answer, and where it was written."""

    place: str
    words: list[str]


def lines_of_text(text: str, path: Path) -> list[Line]:
    """Read what `evolve tree` prints."""
    lines = [Line(f"line {number}", words_of(line)) for number, line in content_lines(text)]
    if not (lines := [line for line in lines if line.words]):
        raise EvolveError(f"{path} is empty")
    if len(lines) > 1 and all(len(line.words) == 1 for line in lines):
        raise EvolveError(f"{path} looks like a word list; a tree has a game on each line")
    return lines


def lines_of_mapping(tree: Mapping[str, Iterable[str]]) -> list[Line]:
    """Read what `evolve.tree` returns."""
    lines = []
    for answer, path in tree.items():
        words = list(path) if isinstance(path, list | tuple) else []
        if not words or not all(isinstance(word, str) for word in (answer, *words)):
            raise EvolveError(
                f"a tree has a list of guesses for each answer, not {path!r:.40} for {answer!r}"
            )
        if words[-1].lower() != answer.lower():
            raise EvolveError(f"the guesses for {answer!r} must end with it, not {words[-1]!r}")
        lines.append(Line(f"the game for {answer!r}", words))
    return lines


class TreePolicy(GivenPolicy):
    """Checks the whole tree, and then looks its guesses up."""

    def __init__(self, lexicon: Lexicon, name: str, lines: list[Line]) -> None:
        super().__init__(lexicon, name, self._look_up)
        self._moves: dict[tuple[Clue, ...], tuple[str, str]] = {}  # the guess, and its line
        self._answers: set[str] = set()
        for line in lines:
            with located(f"{name}, {line.place}"):
                self._add(line)

    def starting_at(self, position: Position, targets: WordIds) -> Policy:
        """Refuse a target that has no game in the tree."""
        for word in self.lexicon.words(targets):
            if word not in self._answers:
                rows: tuple[Clue, ...] = ()
                while rows in self._moves and (guess := self._moves[rows][0]) != word:
                    rows += (self.lexicon.game.clue(guess, word),)
                raise EvolveError(
                    f"{self.name}, {position_name(rows)}: the tree has no game for {word!r}"
                )
        return super().starting_at(position, targets)

    def _add(self, line: Line) -> None:
        game, rows = self.lexicon.game, tuple[Clue, ...]()
        answer = game.spelling(line.words[-1], "the answer")
        for text in line.words[:MAX_TURNS]:
            with located(position_name(rows)):
                if rows and rows[-1].won:
                    raise EvolveError("the game goes on after it is won")
                guess = self.legal_guess(text, rows)
                known, place = self._moves.setdefault(rows, (guess, line.place))
                if known != guess:
                    raise EvolveError(
                        f"it plays {guess!r}, but {place} plays {known!r} after the same clues"
                    )
            rows += (game.clue(guess, answer),)
        self._answers.add(answer)

    def _look_up(self, state: State) -> str:
        if state.rows not in self._moves:
            raise EvolveError("the tree has no guess here; it knows only its own games")
        return self._moves[state.rows][0]
