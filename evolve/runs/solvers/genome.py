"""The genome file: a family, its genes, and where they came from."""

import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainSerializer, PrivateAttr, WrapValidator, model_validator

from evolve.agents.catalog import new_representation, representation_of
from evolve.agents.genomes.keys import PlayKeys, Space
from evolve.agents.genomes.representation import Representation
from evolve.agents.usercode import loaded
from evolve.agents.usercode.code import Code
from evolve.agents.usercode.copying import by_value
from evolve.agents.usercode.functions import IN_MEMORY
from evolve.agents.usercode.record import CodeRecord
from evolve.documents import Document, read_json
from evolve.errors import EvolveError, unknown
from evolve.files import PathLike, is_bare_name, shipped_files, write_atomically
from evolve.games.game import Game
from evolve.games.rules import Rules
from evolve.notices import notify
from evolve.runs.solvers.stored_runs import run_named_by
from evolve.runs.storage.database import CHAMPION_FILE as CHAMPION_FILE
from evolve.runs.storage.database import STORE_FILE

_KEYS_OF_PLAY = ("genes", *PlayKeys.model_fields)
_KEY_ORDER = (
    "format",
    "family",
    "features",
    "statistics",
    "genes",
    "opener",
    "probe_pool",
    "look_ahead",
    "loss_penalty",
    "code",
    "score",
    "provenance",
)


def _number_or_text(value: object, as_number: Callable[[object], float]) -> object:
    return value if isinstance(value, str) else as_number(value)


GeneValue = Annotated[float, WrapValidator(_number_or_text), PlainSerializer(lambda value: value)]


class StoredScore(Document):
    """A champion's total on all answers. Playing them again tests the code that is loaded."""

    game: str  # a hash of the game
    boss: str | None = None  # the exponent, as text since JSON has no infinity
    total: float

    @classmethod
    def of(cls, game: Game, boss: float | None, total: float) -> Self:
        """Return the score of a total in a game."""
        return cls(game=_hash_of(game), boss=None if boss is None else str(boss), total=total)

    def is_of(self, game: Game) -> bool:
        """Say whether the score was made in that game."""
        return self.game == _hash_of(game)


def _hash_of(game: Game) -> str:
    """Genome files hold this hash, so its parts are fixed for good."""
    parts: tuple[object, ...] = (game.digest, game.hard, game.language, game.ignore_accents, 2)
    if game.rules != Rules(hard=game.hard):
        parts += (game.rules,)
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


@dataclass(frozen=True)
class _Source:
    """Where a genome object came from. Two genomes are equal whatever their sources."""

    code: Code | None = field(default=None, compare=False)
    run_folder: Path | None = field(default=None, compare=False)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _Source, (None, self.run_folder)  # plain pickle cannot carry the functions


class Genome(PlayKeys):
    """One agent. It can stand wherever a solver is named.

    Args:
        family: The name of a family.
        genes: A value for each of its genes, by name.
        opener: A first guess to force, or "@N" to play out its N best.
        look_ahead: How many of its best guesses it plays to the end in each position.

    Example:
        >>> genes = evolve.Genome.load("classic").genes | {"commit_turn": 6}
        >>> evolve.hint(solver=evolve.Genome(family="classic", genes=genes)).suggestions[0].word
        'stare'
    """

    format: Literal[1] = 1
    family: str
    genes: dict[str, GeneValue]
    code: dict[str, str] = Field(default_factory=dict)  # the version of each function that it uses
    score: StoredScore | None = None
    provenance: dict[str, Any] = Field(default_factory=dict)
    _source: _Source = PrivateAttr(_Source())

    @model_validator(mode="after")
    def _check_genes(self) -> Self:
        representation_of(self.family).check_stored(self, self.genes)
        return self

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a genome. This never imports code.

        Args:
            path: A shipped champion's name, a genome file or a run folder.

        Example:
            >>> evolve.Genome.load("letters").family
            'letters'
        """
        shipped = shipped_files("genomes", ".json")
        if is_bare_name(path) and str(path).lower() not in shipped:
            raise EvolveError(unknown("genome", str(path), shipped))
        if folder := run_named_by(path):
            return cls._champion_of(folder, Path(path))
        file = Path(path) if Path(path).is_file() else genome_file(path)
        genome = cls.parse(read_json(file), file)
        if genome.playing_references:  # its code comes with it, if this process saved it
            from evolve.runs.storage.migrations import (
                code_versions,  # and DEAP, which is slow to load
            )

            genome = genome.model_copy(update={"code": code_versions(genome.code)})
            genome._source = _Source(loaded.kept_for((file.resolve(), genome.to_json())))
        return genome

    @classmethod
    def _champion_of(cls, folder: Path, named: Path) -> Self:
        """Read it from the run's store, of which champion.json is only a copy."""
        from evolve.runs.storage.opening import reading  # and DEAP, which is slow to load

        with reading(folder) as store:
            facts = store.facts()
            generations = len(store)
        if "champion" not in facts:
            raise EvolveError(f"{folder} has no champion yet; resume it")
        if not facts["outcome"] or facts["outcome"]["generations"] < generations:
            notify(f"{folder} has gone on since it chose this champion. Resume it for the latest.")
        champion = cls.parse(facts["champion"], folder / STORE_FILE)
        if named.is_file():
            copy = cls.parse(read_json(named), named)
            if any(getattr(copy, key) != getattr(champion, key) for key in _KEYS_OF_PLAY):
                raise EvolveError(
                    f"{named} is not the champion in the run's store; name the folder for that "
                    "one, or move this file out of it"
                )
        return champion.of_run(folder)

    @classmethod
    def of(
        cls, representation: Representation, genome: Any, code: Code, **provenance: object
    ) -> Self:
        """Return one of a search's genomes, which plays as it did there."""
        space = representation.space
        made = cls(
            **space.for_a_genome(),
            genes=representation.describe(genome),
            code=code.versions(space.playing_references),
            provenance=provenance,
        )
        made._source = _Source(code)
        return made

    def of_run(self, folder: Path) -> Self:
        """Return the genome as a run's champion, which has the run's code if this process has."""
        champion = self.model_copy()
        champion._source = _Source(CodeRecord.read(folder).kept_code(), folder)
        return champion

    def user_code(self) -> Code | None:
        """Return the functions that it evolved with, as they were, if this process has them."""
        code = self._source.code
        if code and all(reference in code for reference in self.playing_references):
            return code.as_it_was()
        return None

    def run_folder(self) -> Path | None:
        """Return the folder of the run that it was read from, if any."""
        return self._source.run_folder

    def save(self, path: PathLike) -> None:
        """Write a genome file at `path`."""
        write_atomically(Path(path), self.to_json())
        if self.playing_references and self._source.code:
            loaded.keep(self._source.code, (Path(path).resolve(), self.to_json()))

    def to_json(self) -> str:
        """Return the text of a genome file."""
        data = self.model_dump()
        used = {key: data[key] for key in _KEY_ORDER if data[key] or key == "provenance"}
        return json.dumps(used, indent=2) + "\n"

    def differences(self, space: PlayKeys, code: Code) -> Iterator[str]:
        """Yield how its genes would play otherwise in a search with that space and code."""
        for key in ("opener", "probe_pool", "look_ahead", "loss_penalty"):
            if getattr(self, key) not in (None, getattr(space, key)):
                yield f"its {key} is not taken over; set {key} in the experiment for that"
        ours = self.user_code()
        theirs = code.as_it_was()
        for reference in self.code.keys() & code.keys():
            version = self.code[reference]
            if version != IN_MEMORY and version != code[reference].version:
                yield f"it evolved with another version of {reference!r}"
            elif ours and by_value(ours[reference].function) != by_value(
                theirs[reference].function
            ):
                yield f"it may have evolved with another version of {reference!r}"

    def representation(self, code: Code, game: Game) -> Representation:
        """Return what can read and play this genome's genes."""
        space = Space(**self.model_dump(include=set(PlayKeys.model_fields)))
        return new_representation(space, code, game)


def genome_file(wanted: PathLike) -> Path:
    """Return a shipped champion's file, or the one in a folder, or else the path as it is."""
    shipped = shipped_files("genomes", ".json")
    path = Path(wanted)
    if isinstance(wanted, str) and wanted.lower() in shipped:
        return shipped[wanted.lower()]
    if path.is_dir() and not (path / CHAMPION_FILE).is_file():
        raise EvolveError(f"{path} has no {CHAMPION_FILE}; if it is a stopped run, resume it")
    return path / CHAMPION_FILE if path.is_dir() else path
