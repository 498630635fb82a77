"""Generations as the rows of run.sqlite, which is both the log and the checkpoint."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

from evolve.errors import EvolveError
from evolve.ledger import Ledger, Row, damage
from evolve.representations import representation_of
from evolve.representations.base import Representation
from evolve.runs.settings.experiment import Experiment
from evolve.search.agents import Agent
from evolve.search.evolution import Generation
from evolve.search.measures import BASIC_MEASURES, MEASURES, Measures

# `agents` is JSON, a list for each field and for each measure that is text. The representation
# packs `genes` and `unit_genes`, and `measures` is little-endian float64, a row an agent.
_AGENT_FIELDS = ("id", "parents", "origin", "fate")
_RUNNING_FIELDS = ("state", "born", "evaluations", "games_played")
_FIRST_FACTS = {"experiment", "hashes", "versions", "genes", "entropy", "optimum", "outcome"}


class Store:
    """An open run.sqlite."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger

    @classmethod
    @contextmanager
    def open(cls, path: Path, *, write: bool = False) -> Iterator["Store"]:
        """Open a store. Only the holder of the run folder's lock may write; anyone may read."""
        with Ledger.open(path, write=write) as ledger:
            yield cls(ledger)

    def facts(self) -> dict[str, Any]:
        """Return what is known of the run as a whole: nothing, before it has begun."""
        facts = self.ledger.facts()
        if facts and not self.ledger.is_checked:
            with self._reading("its settings and outcome"):
                _check_plausible(facts)
        return facts

    @cached_property
    def measures(self) -> dict[str, dict[str, Any]]:
        """The run's measures by name, each with which way is `better` and whether it `is_text`."""
        basic = {
            m.name: {"better": m.better, "is_text": False} for m in MEASURES[: len(BASIC_MEASURES)]
        }
        return dict(self.facts().get("measures", basic))  # format 1 has the basic ones alone

    @cached_property
    def representation(self) -> type[Representation]:
        """The kind of genome that the run has."""
        return representation_of(self.facts()["experiment"]["family"])

    def append(self, generation: Generation, seconds: float) -> None:
        """Add a generation, with the time that the search has taken so far."""
        self.ledger.append(self.row_of(generation) | {"seconds": float(seconds)})

    def row_of(self, generation: Generation) -> Row:
        """Return all that is stored of a generation, but for its time."""
        agents, pack = generation.agents, self.representation.pack
        texts, numbers = self._measure_names
        fields = {name: [getattr(agent, name) for agent in agents] for name in _AGENT_FIELDS}
        fields |= {name: [agent.measures[name] for agent in agents] for name in texts}
        measures = list(map(itemgetter(*numbers), (agent.measures for agent in agents)))
        return {
            "number": generation.number,
            "agents": json.dumps(fields, separators=(",", ":")),
            "genes": pack(generation.genomes),
            "unit_genes": pack(agents),
            "measures": np.array(measures, "<f8").tobytes(),
            **{name: getattr(generation, name) for name in _RUNNING_FIELDS},
        }

    def progress(self) -> tuple[int, int, float]:
        """Return the generations and evaluations done, and the seconds that they took."""
        if not (done := len(self.ledger)):
            return 0, 0, 0.0
        row = self.ledger.row(done - 1)
        return done, row["evaluations"], row["seconds"]

    def generations(self, start: int = 0, stop: int | None = None) -> Iterator[Generation]:
        """Yield the stored generations of a range, one at a time."""
        for number in range(start, len(self.ledger) if stop is None else stop):
            row = self.ledger.row(number)
            with self._reading(f"generation {number}"):
                generation = self._generation(row)
            yield generation

    def last(self) -> Generation | None:
        """Return the newest generation."""
        return next(self.generations(max(len(self.ledger) - 1, 0)), None)

    @contextmanager
    def _reading(self, what: str) -> Iterator[None]:
        """Without checksums, damage shows only as something that makes no sense."""
        try:
            yield
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            if self.ledger.is_checked:
                raise
            raise damage(self.ledger.path, f"{what} cannot be read") from error

    @cached_property
    def _measure_names(self) -> tuple[list[str], list[str]]:
        """Those that are text, and those that are numbers."""
        texts = [name for name, measure in self.measures.items() if measure["is_text"]]
        return texts, [name for name in self.measures if name not in texts]

    def _generation(self, row: Row) -> Generation:
        fields, unpack = json.loads(row["agents"]), self.representation.unpack
        (texts, numbers), count = self._measure_names, len(fields["id"])
        agents = list(map(Agent, unpack(row["unit_genes"], count)))
        table = np.frombuffer(row["measures"], "<f8").reshape(count, -1).tolist()
        for place, (agent, line) in enumerate(zip(agents, table, strict=True)):
            agent.id, agent.parents = fields["id"][place], tuple(fields["parents"][place])
            agent.origin, agent.fate = fields["origin"][place], fields["fate"][place]
            measures = Measures(zip(numbers, line, strict=True))
            for name in texts:
                measures[name] = fields[name][place]
            agent.take_measures(measures)
        running = {name: row[name] for name in _RUNNING_FIELDS}
        return Generation(row["number"], agents, unpack(row["genes"], count), **running)


def _check_plausible(facts: dict[str, Any]) -> None:
    Experiment.parse(facts["experiment"], "settings")
    numbers = [gene[end] for gene in facts["genes"] for end in ("low", "high")]
    if outcome := facts["outcome"]:
        numbers += [outcome[key] for key in ("generations", "evaluations", "games_played")]
        numbers += [outcome[role]["mean"] for role in ("champion", "baseline")]
        numbers += [facts["champion"]["provenance"]["generation"]]
    is_whole = facts.keys() >= _FIRST_FACTS and "wordfreq" in facts["versions"]
    is_whole &= all(gene.keys() == {"name", "low", "high", "phase"} for gene in facts["genes"])
    if not (is_whole and np.isfinite(numbers).all()):
        raise EvolveError("a fact is missing")
