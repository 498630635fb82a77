"""What older releases stored, as today's. No other module knows how they differed.

Experiment and study files may have keys that have since gone. Stores of formats 1 to 3 are read as
they are, and rewritten before their run goes on. Formats 1 and 2 keep an agent's values and its
genome uncompressed, as float64 or, for formulas, as JSON. Format 1 has no checksums, only the basic
measures, and fewer facts.
"""

import json
import math
import re
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from functools import reduce
from operator import add
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from evolve.agents.genomes.representation import Values
from evolve.agents.usercode.functions import is_reference
from evolve.errors import DamageError
from evolve.files import read_text
from evolve.games.languages import wordfreq_code
from evolve.notices import notify
from evolve.runs.storage.codec import TOTALS
from evolve.runs.storage.database import CHECKSUM, Database, Facts, damage
from evolve.runs.storage.store import Store
from evolve.search.algorithms import ALGORITHMS
from evolve.search.algorithms.base import Algorithm
from evolve.search.algorithms.map_elites import MapElitesSettings
from evolve.search.evolution import Generation
from evolve.search.measures import BASIC_MEASURES
from evolve.search.operators import selection_fault

# `revision` and `letter_rules` were 1 for an older release's behaviour, and 2 for today's.
RETIRED_KEYS = ("revision", "letter_rules", "keys_of_game")
_RULE_KEYS = ("feedback", "turns", "consistent", "alphabet")
_LATER_KEYS = (*_RULE_KEYS, "instance", "max_seconds")
_KINDS_OF_LATER_KEYS = {
    "target_fitness": int | float,
    "max_seconds": int | float,
    "instance": int | list,
}
_FILE_KEYS = ("answers", "guesses", "weights")
_KEYS_OF_BREEDING = ("crossover", "crossover_rate", "mutation")
# Greek, Hebrew and Korean letters, some of which are now other tiles.
_RETILED = re.compile("[\u0370-\u03ff\u0590-\u05ff\u1100-\u11ff\u3130-\u318f\uac00-\ud7af]")
_OUTDATED_NOTICES = ("This run keeps to revision 1", "wordfreq has no language")
_FACTS_OF_FORMAT_1 = {"experiment", "hashes", "versions", "genes", "entropy", "optimum", "outcome"}


def upgraded_file(data: Mapping[str, Any], source: object) -> dict[str, Any]:
    """Return the contents of a user's experiment or study file."""
    for table in _tables(dict(data)):
        for key in RETIRED_KEYS:
            if table.get(key) in (1, [1], [1, 2], [2, 1]):  # a grid has lists
                notify(f"{source}: {key} = 1 is no longer followed. This runs by today's rules.")
    return _without_retired_keys(data)


def stored_settings(data: Mapping[str, Any]) -> dict[str, Any]:
    """Return the experiment of a run or of a study's arm.

    A user's algorithm could once take some of our keys as its own. Such a key is renamed.
    """
    settings = _without_retired_keys(data)
    if "letter_rules" in data and is_reference(data.get("algorithm")):
        for key in set(_LATER_KEYS) & set(data) - set(data.get("keys_of_game") or ()):
            if (value := settings.pop(key)) is not None:
                settings[f"algorithm_{key}"] = value
    for key, kinds in _KINDS_OF_LATER_KEYS.items():
        if not isinstance(settings.get(key), kinds | None):
            settings[f"algorithm_{key}"] = settings.pop(key)
    tests = settings.get("test", [])
    if not isinstance(tests, list) or not all(isinstance(table, dict) for table in tests):
        settings["algorithm_test"] = settings.pop("test")
    return settings


def stored_notices(notices: list[str]) -> list[str]:
    """Leave out those which say how a run goes on, and no longer hold."""
    return [notice for notice in notices if not notice.startswith(_OUTDATED_NOTICES)]


def code_versions(recorded: Mapping[str, str]) -> dict[str, str]:
    """Return the versions of some functions, less the second hash that each once had after it."""
    return {name: re.split("[+-]", version)[0] for name, version in recorded.items()}


def _tables(data: object) -> Iterator[dict[str, Any]]:
    """Yield each table that holds an experiment's keys, in an experiment or a study."""
    if not isinstance(data, dict):
        return
    yield data
    for key in ("settings", "grid", "games", "validation"):
        inner = data.get(key)
        for table in inner if isinstance(inner, list) else [inner]:
            yield from _tables(table)
    for key in ("arms", "problems"):
        for table in data[key].values() if isinstance(data.get(key), dict) else ():
            yield from _tables(table)


def _without_retired_keys(data: Mapping[str, Any]) -> dict[str, Any]:
    upgraded = deepcopy(dict(data))
    for table in _tables(upgraded):
        for key in RETIRED_KEYS:
            if not isinstance(table.get(key), str):  # text can only be a setting of the user's
                table.pop(key, None)
    return upgraded


class OlderStore(Store):
    """A store of format 3, whose rows are today's."""

    is_writable = False

    def facts(self) -> Facts:
        """Return the stored facts as today's."""
        facts = super().facts()
        if not facts:
            return {}
        facts = _later_facts(facts) | facts
        experiment = facts["experiment"]
        outdated = _outdated_hashes(experiment, self.path.parent)
        facts |= {"experiment": stored_settings(experiment), "outdated_hashes": outdated}
        # Solvers played only candidates where guesses had to be consistent.
        plays_otherwise = outdated or any(table.get("consistent") for table in _tables(experiment))
        scores_since = len(self) if plays_otherwise else 0
        facts |= {"rules_since": 0, "scores_since": scores_since, "notices": []}
        if "champion" in facts:
            facts["champion"]["code"] = code_versions(facts["champion"].get("code", {}))
        if plays_otherwise or _was_bred_otherwise(experiment) or _has_inexact_shares(experiment):
            facts["rules_since"] = len(self)
            facts["notices"].append(
                f"The first {len(self):,} generations were made by an older release's rules, which "
                f"the changelog lists. Any from generation {len(self):,} on follow today's."
            )
        if fault := selection_fault(experiment.get("selection")):
            facts["notices"].append(f"{fault}.")
        return facts


def _outdated_hashes(experiment: Mapping[str, Any], folder: Path) -> list[str]:
    """Name the hashes of inputs that today's rules make otherwise from the same files."""
    games = [experiment, *experiment.get("games", ()), *experiment.get("validation", ())]
    is_live = any(
        game.get("lists") == "live" or game.get("history") or game.get("seasons") for game in games
    )
    holds_words_out = experiment.get("holdout") or experiment.get("validation_share")
    has_weights = any(game.get("weights") for game in games)
    outdated = set()
    if experiment.get("revision") != 2 and is_live:
        outdated |= {"word lists", "lists of its games"}
    if experiment.get("revision") != 2 and has_weights and holds_words_out:
        outdated |= {"lists of its games"}
    if any(map(_had_other_frequencies, games)):
        outdated |= {"word frequencies", "lists of its games"}
    if experiment.get("letter_rules") != 2:
        files = [folder / game[key] for game in games for key in _FILE_KEYS if game.get(key)]
        if any(_RETILED.search(read_text(file)) for file in files if file.is_file()):
            outdated |= {"word lists", "word frequencies", "lists of its games"}
    return sorted(outdated)


def _had_other_frequencies(game: Mapping[str, Any]) -> bool:
    language = wordfreq_code(game.get("language") or "en")
    return bool(game.get("ignore_accents")) or language in (None, "he")


def _was_bred_otherwise(experiment: Mapping[str, Any]) -> bool:
    """Say whether a run used any part of the search that has changed since."""
    algorithm = experiment["algorithm"]
    if algorithm == "cma-es":  # which learnt from its samples before they were rounded
        return True
    if experiment.get("revision") == 2:
        return False
    if algorithm == "nsga2" or is_reference(algorithm):
        return True
    family = experiment["family"]
    if family == "formula" or is_reference(family):
        return True
    return any(experiment.get(key) is not None for key in _KEYS_OF_BREEDING)


def _has_inexact_shares(experiment: Mapping[str, Any]) -> bool:
    """Say whether Python 3.11 and 3.12 would add up the games' shares differently."""
    shares = [game["share"] for game in experiment.get("games", ())]
    return reduce(add, shares, 0.0) != math.fsum(shares)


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


class _Format2Store(OlderStore):
    def generation(self, number: int) -> Generation:
        row = self.database.row(number)
        fields = json.loads(row["agents"])
        count = len(fields["id"])
        numbers = np.frombuffer(row["measures"], "<f8").reshape(count, -1)
        agents = self.codec.agents_of(fields, self._rows(row["unit_genes"], count), numbers)
        genomes = self._rows(row["genes"], count)
        return Generation(number, agents, genomes, row["state"], *(row[name] for name in TOTALS))

    def _rows(self, data: bytes, count: int) -> list[Values]:
        if self.codec.grid is None:
            return list(json.loads(data))
        return list(np.frombuffer(data, "<f8").reshape(count, -1).tolist())


class _Format1Store(_Format2Store):
    """Without checksums, damage shows only as something that makes no sense."""

    def facts(self) -> Facts:
        with self._reading("its settings and outcome"):
            facts = super().facts()
            if facts:
                _check_plausible(facts)
        return facts

    def generation(self, number: int) -> Generation:
        with self._reading(f"generation {number}"):
            generation = super().generation(number)
            json.loads(generation.state)
        return generation

    def check_all(self) -> None:
        super().check_all()
        for number in range(len(self)):
            self.generation(number)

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
    if version == 3:
        return OlderStore(Database(path, connection))
    database = _Format2Database(path, connection)
    columns = [row["name"] for row in database.query("PRAGMA table_info(generations)")]
    if version == 1 and CHECKSUM not in columns:
        return _Format1Store(_Format1Database(path, connection))
    return _Format2Store(database)


def is_left_in_wal_mode(path: Path) -> bool:
    """Say whether a store has a write-ahead header but no log, as format 1 left a stopped run."""
    try:
        with path.open("rb") as file:
            header = file.read(20)
    except OSError:
        return False
    return header[18:] == b"\2\2" and not Path(f"{path}-wal").exists()


def _later_facts(facts: Facts) -> Facts:
    """Derive what formats 1 and 2 may lack."""
    experiment = facts["experiment"]
    algorithm = ALGORITHMS.get(experiment["algorithm"], Algorithm)
    is_map_elites = experiment["algorithm"] == "map-elites"
    basic = {
        name: {"better": 1 if name.endswith("solve_rate") else -1, "is_text": False}
        for name in BASIC_MEASURES
    }
    return {
        "steps": ["The release that began this run did not store the steps of a generation."],
        "measures": basic,
        "figures": list(algorithm.figures),
        "fates": dict(algorithm.fates),
        "archive": _archive_of(experiment) if is_map_elites else None,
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
