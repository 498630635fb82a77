"""A strategy tree as a solver: the guesses against each answer, from a file or from Python."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from evolve.agents.functions import GivenPolicy, State
from evolve.arrays import WordIds
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy
from evolve.engine.positions import Position
from evolve.errors import EvolveError, located
from evolve.games.feedback import Clue
from evolve.games.notation import position_name


class Line(NamedTuple):
    """One game: its guesses, ending with the answer, and where it was written."""

    place: str
    words: list[str]
    tiles: tuple[str, ...] = ()  # of each guess, if the file gives them


class _Move(NamedTuple):
    guess: str
    place: str  # of the first line that plays it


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
        self._moves: dict[tuple[Clue, ...], _Move] = {}
        self._answers: set[str] = set()
        for line in lines:
            with located(f"{name}, {line.place}"):
                self._add(line)

    def starting_at(self, position: Position, targets: WordIds) -> Policy:
        """Refuse a target that has no game in the tree."""
        for word in self.lexicon.words(targets):
            if word not in self._answers:
                where = position_name(self._rows_towards_missing(word), self.lexicon.game.rules)
                raise EvolveError(f"{self.name}, {where}: the tree has no game for {word!r}")
        return super().starting_at(position, targets)

    def _rows_towards_missing(self, word: str) -> tuple[Clue, ...]:
        """Follow the tree against a word that it lacks, as far as it goes."""
        rows: tuple[Clue, ...] = ()
        while rows in self._moves and self._moves[rows].guess != word:
            rows += (self.lexicon.game.clue(self._moves[rows].guess, word),)
        return rows

    def _add(self, line: Line) -> None:
        """Record a game's moves, refusing one that is illegal or contradicts an earlier game."""
        game = self.lexicon.game
        answer = game.spelling(line.words[-1], "the answer")
        rows: tuple[Clue, ...] = ()
        for turn, text in enumerate(line.words[: game.rules.turns]):
            with located(position_name(rows, self.lexicon.game.rules)):
                if rows and rows[-1].won:
                    raise EvolveError("the game goes on after it is won")
                guess = self.legal_guess(text, rows)
                known = self._moves.setdefault(rows, _Move(guess, line.place))
                if known.guess != guess:
                    raise EvolveError(
                        f"it plays {guess!r}, but {known.place} plays {known.guess!r} "
                        "after the same clues"
                    )
                clue = game.clue(guess, answer)
                if line.tiles and game.rules.told(line.tiles[turn]) != clue.tiles:
                    raise EvolveError(
                        f"{guess!r} gets {clue.tiles} from {answer!r}, not {line.tiles[turn]}"
                    )
            rows += (clue,)
        self._answers.add(answer)

    def _look_up(self, state: State) -> str:
        if state.rows not in self._moves:
            raise EvolveError("the tree has no guess here; it knows only its own games")
        return self._moves[state.rows].guess
