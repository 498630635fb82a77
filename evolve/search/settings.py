"""The settings of a search, which are part of an experiment."""

from typing import Literal, Self

from pydantic import Field, model_validator

from evolve.documents import Document

MAX_POPULATION = 100_000

Objective = Literal["fitness", "mean", "solve_rate", "human_mean", "human_solve_rate"]


class Settings(Document):
    """How a population is bred. Shares are of the population, and scales of a gene's range."""

    algorithm: str = "ga"
    population: int = Field(120, ge=2, le=MAX_POPULATION)
    elite_share: float = Field(0.067, ge=0, lt=1)
    survivor_share: float = Field(0.5, gt=0, le=1)
    immigrant_share: float = Field(0.033, ge=0, lt=1)
    tournament: int = Field(3, ge=1, le=1000)
    blend_share: float = Field(0.2, ge=0, le=1)
    blend_alpha: float = Field(0.5, ge=-0.5, le=10)
    mutation_rate: float = Field(0.35, ge=0, le=1)
    mutation_scale: float = Field(0.15, ge=0, le=10)
    mutation_decay: float = Field(1.0, gt=0, le=1)
    selection: str | None = None
    crossover: str | None = None
    mutation: str | None = None
    cma_sigma: float = Field(0.3, gt=0, le=10)
    objectives: list[Objective] = Field(["mean", "human_solve_rate"], min_length=2)

    @property
    def elites(self) -> int:
        """How many of the best pass on unchanged: at least one, unless the share is 0."""
        return max(round(self.elite_share * self.population), int(self.elite_share > 0))

    @property
    def survivors(self) -> int:
        """How many may become parents."""
        return max(round(self.survivor_share * self.population), self.elites, 1)

    @property
    def immigrants(self) -> int:
        """How many random newcomers join each generation."""
        return round(self.immigrant_share * self.population)

    @property
    def wants_human_objective(self) -> bool:
        """Whether human targets must be played even if they weigh nothing in the fitness."""
        return self.algorithm == "nsga2" and any("human" in name for name in self.objectives)

    @model_validator(mode="after")
    def _leave_room_for_offspring(self) -> Self:
        if self.elites + self.immigrants >= self.population:
            raise ValueError("elite_share and immigrant_share leave no room for offspring")
        return self
