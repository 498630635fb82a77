"""A run's facts and generations, in today's format."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from evolve.runs.storage.codec import Codec
from evolve.runs.storage.database import Database, Facts, damage
from evolve.search.evolution import Generation


class Effort(NamedTuple):
    """How far a run has come."""

    generations: int
    evaluations: int
    seconds: float


class Store:
    """An open run.sqlite. Its length is the number of generations."""

    is_writable = True  # an older format is not, until it has been rewritten

    def __init__(self, database: Database) -> None:
        self.database = database
        self.path = database.path

    def __len__(self) -> int:
        return len(self.database)

    def facts(self) -> Facts:
        """Return what is known of the run as a whole: nothing, before it has begun."""
        return self.database.facts()

    def set_facts(self, facts: Facts) -> None:
        """Add or replace facts, all or none."""
        self.database.set_facts(facts)

    @cached_property
    def codec(self) -> Codec:
        """How this run's generations are written."""
        return Codec(self.facts())

    def append(self, generation: Generation, seconds: float) -> None:
        """Add a generation, with the time that the search has taken so far."""
        self.database.append(self.codec.row_of(generation) | {"seconds": float(seconds)})

    def generation(self, number: int) -> Generation:
        """Return one generation."""
        return self.codec.generation_of(self.database.row(number))

    def best_fitness(self, number: int) -> float:
        """Return one generation's best fitness, which is quicker than reading all of it."""
        return self.codec.best_fitness_of(self.database.row(number))

    def generations(self, start: int = 0, stop: int | None = None) -> Iterator[Generation]:
        """Yield a range of generations, one at a time."""
        return map(self.generation, range(start, len(self) if stop is None else stop))

    def last(self) -> Generation | None:
        """Return the newest generation, if there is any."""
        return self.generation(len(self) - 1) if len(self) else None

    def effort(self, generations: int | None = None) -> Effort:
        """Return the effort so far, or that after so many generations."""
        done = len(self) if generations is None else generations
        if not done:
            return Effort(0, 0, 0.0)
        row = self.database.row(done - 1)
        return Effort(done, row["evaluations"], row["seconds"])

    def check_ends(self) -> None:
        """Refuse a store whose facts and last row disagree. This is quick, whatever its size."""
        # A writer may be at work. It writes facts, then rows, then the outcome.
        had_rows = len(self) > 0
        facts = self.facts()
        if had_rows and not facts:
            raise damage(self.path, "its settings are missing")
        outcome = facts.get("outcome")
        if outcome and outcome["generations"] > len(self):
            raise damage(self.path, f"generation {len(self)} is missing")

    def check_all(self) -> None:
        """Refuse any damage that shows without playing."""
        self.facts()
        for number in range(len(self)):
            self.database.row(number)
        self.check_ends()
        if self.database.query("PRAGMA integrity_check(1)")[0][0] != "ok":
            raise damage(self.path, "SQLite finds its pages out of order")
