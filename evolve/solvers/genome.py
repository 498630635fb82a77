"""The genome file: a family, its genes, and where they came from."""

import json
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from evolve.documents import Document, read_json
from evolve.engine.lexicon import Lexicon
from evolve.engine.policy import Policy
from evolve.errors import EvolveError
from evolve.files import PathLike, write_atomically
from evolve.solvers import plugins
from evolve.solvers.families import built_in_family, find_family
from evolve.solvers.genes import Family
from evolve.wordle.game import Game


class Genome(Document):
    """One agent. It can stand wherever a solver is named."""

    format: Literal[1] = 1
    family: str
    features: list[str] = Field(default_factory=list)
    genes: dict[str, float]
    opener: str | None = None
    probe_pool: int | None = Field(None, ge=1)
    provenance: dict[str, Any] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _check_built_in_genes(self) -> Self:
        if not self.features and not plugins.is_reference(self.family):
            self._vector(built_in_family(self.family))
        return self

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a genome file. This never imports code."""
        return cls.parse(read_json(Path(path)), path)

    def save(self, path: PathLike) -> None:
        """Write a genome file."""
        write_atomically(Path(path), self.to_json())

    def to_json(self) -> str:
        """Return the text of a genome file."""
        unused = {key for key in ("features", "opener", "probe_pool") if not getattr(self, key)}
        return json.dumps(self.model_dump(exclude=unused), indent=2) + "\n"

    def policy(self, lexicon: Lexicon) -> Policy:
        """Return this agent as a team of one."""
        family = find_family(self.family, self.features, lexicon.game)
        return family.policy(lexicon, np.array([self._vector(family)]), self.probe_pool)

    def genes_on(self, turn: int, game: Game) -> dict[str, str]:
        """Return the name of the gene that weighs each feature on a turn."""
        genes = find_family(self.family, self.features, game).genes
        return {gene.feature: gene.name for gene in genes if gene.feature and turn in gene.turns}

    def _vector(self, family: Family) -> list[float]:
        for name, value in self.genes.items():
            family.gene(name).check(value)
        if missing := [name for name in family.gene_names if name not in self.genes]:
            raise EvolveError(f"genes are missing: {', '.join(missing)}")
        return [self.genes[name] for name in family.gene_names]
