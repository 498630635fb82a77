"""Stores of formats 1 and 2: read as they are, and rewritten in today's format to be resumed.

Both keep an agent's values and its genome uncompressed, as float64 or, for formulas, as JSON.
Format 1 has no checksums, only the basic measures, and fewer facts.
"""

import json
import logging
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from evolve.errors import DamageError, EvolveError
from evolve.representations.base import Values
from evolve.search.algorithms import ALGORITHMS
from evolve.search.algorithms.base import Algorithm
from evolve.search.algorithms.map_elites import MapElitesSettings
from evolve.search.evolution import Evolution, Generation
from evolve.search.measures import BASIC_MEASURES
from evolve.search.operators import OPERATOR_KEYS
from evolve.storage.codec import TOTALS
from evolve.storage.database import CHECKSUM, Database, Facts, damage
from evolve.storage.store import Store

_FACTS_OF_FORMAT_1 = {"experiment", "hashes", "versions", "genes", "entropy", "optimum", "outcome"}

logger = logging.getLogger(__name__)


class _Format2Database(Database):
    columns: ClassVar[Mapping[str, type]] = {
        "number": int,
        "agents": str,
        "genes": bytes,
        "unit_genes": bytes,
        "measures": bytes,
        "state": str,
        "born": int,
        "evaluations": int,
        "games_played": int,
        "seconds": float,
    }


class _Format1Database(_Format2Database):
    has_checksums = False


class OlderStore(Store):
    """A store of format 2, which can be read but not written."""

    def facts(self) -> Facts:
        """Return the stored facts, and derive those that were added since."""
        facts = super().facts()
        return _later_facts(facts) | facts if facts else {}

    def generation(self, number: int) -> Generation:
        """Return one generation."""
        row = self.database.row(number)
        fields = json.loads(row["agents"])
        count = len(fields["id"])
        numbers = np.frombuffer(row["measures"], "<f8").reshape(count, -1)
        agents = self.codec.agents_of(fields, self._rows(row["unit_genes"], count), numbers)
        genomes = self._rows(row["genes"], count)
        return Generation(number, agents, genomes, row["state"], *(row[name] for name in TOTALS))

    def verify(self, evolution: Evolution, versions: Mapping[str, str]) -> None:
        """Refuse damage that only playing can show. With checksums there is none."""

    def _rows(self, data: bytes, count: int) -> list[Values]:
        if self.codec.grid is None:
            return list(json.loads(data))
        return list(np.frombuffer(data, "<f8").reshape(count, -1).tolist())


class _Format1Store(OlderStore):
    """Without checksums, damage shows only as something that makes no sense."""

    def facts(self) -> Facts:
        with self._reading("its settings and outcome"):
            facts = super().facts()
            if facts:
                _check_plausible(facts)
        return facts

    def generation(self, number: int) -> Generation:
        with self._reading(f"generation {number}"):
            return super().generation(number)

    def check_all(self) -> None:
        super().check_all()
        for number in range(len(self)):
            self.generation(number)

    @contextmanager
    def doubting_changes(self) -> Iterator[None]:
        try:
            yield
        except DamageError:
            raise
        except EvolveError as error:
            doubt = "If you changed nothing, its store is damaged, and --repair runs it again"
            raise DamageError(str(error), doubt) from error

    def verify(self, evolution: Evolution, versions: Mapping[str, str]) -> None:
        """Play every generation again. Where breeding repeats too, that checks every byte."""
        logger.warning("This run has no checksums, so it is played again, once, to check it.")
        breeding_repeats = _breeding_repeats(self.facts(), versions)
        before = None
        for stored in self.generations():
            if breeding_repeats:
                is_sound = self.codec.row_of(evolution.after(before)) == self.codec.row_of(stored)
            else:
                is_sound = _has_sound_ids(stored, before) and _scores_again(evolution, stored)
            if not is_sound:
                raise damage(self.path, f"generation {stored.number} does not play as it is stored")
            before = stored

    @contextmanager
    def _reading(self, what: str) -> Iterator[None]:
        try:
            yield
        except DamageError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise damage(self.path, f"{what} cannot be read") from error


def older_store(path: Path, connection: sqlite3.Connection, version: int) -> OlderStore:
    """Return the reader of a file whose format is not today's."""
    database = _Format2Database(path, connection)
    columns = [row["name"] for row in database.query("PRAGMA table_info(generations)")]
    if version == 1 and CHECKSUM not in columns:
        return _Format1Store(_Format1Database(path, connection))
    return OlderStore(database)


def is_left_in_wal_mode(path: Path) -> bool:
    """Format 1 left a stopped run so. With no log beside it, it is whole, and no one writes it."""
    try:
        with path.open("rb") as file:
            header = file.read(20)
    except OSError:
        return False
    return header[18:] == b"\2\2" and not Path(f"{path}-wal").exists()


def _later_facts(facts: Facts) -> Facts:
    experiment = facts["experiment"]
    algorithm = ALGORITHMS.get(experiment["algorithm"], Algorithm)
    figures = facts.get("figures", algorithm.figures)
    basic = {
        name: {"better": 1 if name.endswith("solve_rate") else -1, "is_text": False}
        for name in BASIC_MEASURES
    }
    return {
        "measures": basic,
        "figures": list(figures),
        "fates": dict(algorithm.fates),
        "archive": _archive_of(experiment) if "archive" in figures else None,
        "grid": None if experiment["family"] == "formula" else _grid_of(facts["genes"]),
        "trains_on_answers": not experiment.get("holdout"),
    }


def _archive_of(experiment: Mapping[str, Any]) -> dict[str, Any]:
    keys = {key: experiment[key] for key in MapElitesSettings.model_fields if key in experiment}
    return MapElitesSettings(**keys).archive().to_json()


def _grid_of(genes: list[dict[str, Any]]) -> dict[str, list[Any]]:
    return {
        "low": [gene["low"] for gene in genes],
        "high": [gene["high"] for gene in genes],
        "is_whole": [gene["phase"] is None for gene in genes],
    }


def _check_plausible(facts: Facts) -> None:
    numbers = [gene[end] for gene in facts["genes"] for end in ("low", "high")]
    if outcome := facts["outcome"]:
        numbers += [outcome[key] for key in ("generations", "evaluations", "games_played")]
        numbers += [outcome[role]["mean"] for role in ("champion", "baseline")]
        numbers += [facts["champion"]["provenance"]["generation"]]
    has_all = facts.keys() >= _FACTS_OF_FORMAT_1 and "wordfreq" in facts["versions"]
    has_genes = all(gene.keys() == {"name", "low", "high", "phase"} for gene in facts["genes"])
    if not (has_all and has_genes and np.isfinite(numbers).all()):
        raise ValueError("a fact is missing")


def _breeding_repeats(facts: Facts, versions: Mapping[str, str]) -> bool:
    """CMA-ES differs between machines, and the user's own breeding may remember its calls."""
    experiment = facts["experiment"]
    is_exact = experiment["algorithm"] in ALGORITHMS and experiment["algorithm"] != "cma-es"
    names_operators = any(experiment.get(key) for key in OPERATOR_KEYS)
    return is_exact and not names_operators and facts["versions"].get("deap") == versions["deap"]


def _has_sound_ids(stored: Generation, before: Generation | None) -> bool:
    born_before = before.born if before else 0
    newborn = [agent.id for agent in stored.agents if (agent.id or 0) >= born_before]
    parents = [parent for agent in stored.agents for parent in agent.parents if parent is not None]
    return (
        newborn == list(range(born_before, stored.born)) and max(parents, default=0) <= stored.born
    )


def _scores_again(evolution: Evolution, stored: Generation) -> bool:
    """Format 1 has only vectors, so all of this fits arrays."""
    values = [list(agent) for agent in stored.agents]
    genomes = evolution.objective.representation.repair(values)
    measured = evolution.objective_in(stored.number).measure(genomes)
    pairs = [
        (values, stored.agents),
        (genomes, stored.genomes),
        ([list(m.values()) for m in measured], [list(a.measures.values()) for a in stored.agents]),
    ]
    return all(np.array_equal(ours, theirs, equal_nan=True) for ours, theirs in pairs)
