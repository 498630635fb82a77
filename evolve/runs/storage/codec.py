"""A generation as a row of bytes, and back.

Agents inherit most of their genes, and relatives score alike. So tables are written column by
column, which puts equal numbers side by side, where zlib finds them.
"""

import json
import zlib
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import numpy as np
from isal import isal_zlib
from numpy.typing import ArrayLike

from evolve.agents.genomes.grid import STEPS, GeneGrid
from evolve.agents.genomes.representation import Values
from evolve.games.targets import Targets
from evolve.runs.storage.database import Facts, Row
from evolve.search.agents import Agent
from evolve.search.evolution import Generation
from evolve.search.measures import Measures

AGENT_FIELDS = ("id", "parents", "origin", "fate")
TOTALS = ("born", "evaluations", "games_played")
_TARGETS = "targets"  # beside those fields, if the algorithm chose them

# The first byte of the column `genes` says how the rest is written.
_WHOLE_NUMBERS = b"W"
_JSON = b"J"
_EFFORT = 1  # of ISA-L, which writes zlib's format four times as fast as zlib does


class Codec:
    """Writes and reads the generations of one run, whose facts say what an agent has."""

    def __init__(self, facts: Facts) -> None:
        measures = facts["measures"]
        self.text_measures = [name for name in measures if measures[name]["is_text"]]
        self.number_measures = [name for name in measures if not measures[name]["is_text"]]
        self.grid = GeneGrid(**facts["grid"]) if facts["grid"] else None

    def row_of(self, generation: Generation) -> Row:
        """Return all that is stored of a generation, but for its time."""
        agents = generation.agents
        fields: dict[str, Any] = {
            name: [getattr(agent, name) for agent in agents] for name in AGENT_FIELDS
        }
        for name in self.text_measures:
            fields[name] = [agent.measures[name] for agent in agents]
        if generation.targets:
            fields[_TARGETS] = vars(generation.targets)
        step_sizes = [agent.step_sizes for agent in agents]
        numbers = list(map(itemgetter(*self.number_measures), (agent.measures for agent in agents)))
        return {
            "number": generation.number,
            "agents": _pack_json(fields),
            "genes": self._pack_genes(agents, generation.genomes),
            "step_sizes": _pack_json(step_sizes) if any(step_sizes) else b"",
            "measures": _pack_table(numbers, "<f8"),
            "state": isal_zlib.compress(generation.state.encode(), _EFFORT),
            **{name: getattr(generation, name) for name in TOTALS},
        }

    def generation_of(self, row: Row) -> Generation:
        """Return the generation that a row holds."""
        fields = json.loads(zlib.decompress(row["agents"]))
        count = len(fields["id"])
        values, genomes = self._unpack_genes(row["genes"], count)
        agents = self.agents_of(fields, values, _unpack_table(row["measures"], "<f8", count))
        if row["step_sizes"]:
            step_sizes = json.loads(zlib.decompress(row["step_sizes"]))
            for agent, of_agent in zip(agents, step_sizes, strict=True):
                agent.step_sizes = of_agent
        return Generation(
            number=row["number"],
            agents=agents,
            genomes=genomes,
            state=zlib.decompress(row["state"]).decode(),
            **{name: row[name] for name in TOTALS},
            targets=_targets_of(fields.get(_TARGETS)),
        )

    def best_fitness_of(self, row: Row) -> float:
        """Return the fitness of a row's leader, without making its agents."""
        count = len(json.loads(zlib.decompress(row["agents"]))["id"])
        numbers = _unpack_table(row["measures"], "<f8", count)
        return float(numbers[:, self.number_measures.index("fitness")].min())

    def agents_of(self, fields: dict[str, Any], values: list[Values], numbers: Any) -> list[Agent]:
        """Put scored agents together from their columns."""
        agents = list(map(Agent, values))
        for place, (agent, own) in enumerate(zip(agents, numbers.tolist(), strict=True)):
            agent.id = fields["id"][place]
            agent.parents = tuple(fields["parents"][place])
            agent.origin = fields["origin"][place]
            agent.fate = fields["fate"][place]
            measures = Measures(zip(self.number_measures, own, strict=True))
            for name in self.text_measures:
                measures[name] = fields[name][place]
            agent.take_measures(measures)
        return agents

    def _pack_genes(self, agents: Sequence[Agent], genomes: Sequence[Any]) -> bytes:
        """A vector is stored once, as its steps on the grid. Anything else is JSON."""
        if self.grid and (steps := self.grid.steps_of(agents, genomes)) is not None:
            return _WHOLE_NUMBERS + _pack_table(steps, "<u4")
        is_same = not self.grid and list(agents) == list(genomes)
        return _JSON + _pack_json({"values": agents, "genomes": None if is_same else genomes})

    def _unpack_genes(self, data: bytes, count: int) -> tuple[list[Values], list[Any]]:
        if self.grid and data.startswith(_WHOLE_NUMBERS):
            values = _unpack_table(data[1:], "<u4", count) / STEPS
            return values.tolist(), self.grid.genomes_at(values).tolist()
        stored = json.loads(zlib.decompress(data[1:]))
        return stored["values"], stored["genomes"] or stored["values"]


def _targets_of(stored: dict[str, Any] | None) -> Targets | None:
    if stored is None:
        return None
    words, amounts, listed = (tuple(stored[key]) for key in ("words", "amounts", "listed"))
    return Targets(words, amounts, stored["games"], listed)


def _pack_json(data: object) -> bytes:
    text = json.dumps(data, separators=(",", ":"), default=lambda array: array.tolist())
    return isal_zlib.compress(text.encode(), _EFFORT)


def _pack_table(rows: ArrayLike, kind: str) -> bytes:
    return isal_zlib.compress(np.asarray(rows, kind).T.tobytes(), _EFFORT)


def _unpack_table(data: bytes, kind: str, rows: int) -> Any:
    return np.frombuffer(zlib.decompress(data), kind).reshape(-1, rows).T
