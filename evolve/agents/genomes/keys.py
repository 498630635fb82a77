"""The keys of an experiment that concern its genomes."""

from typing import Annotated, Any

from pydantic import Field, field_validator

from evolve.agents.usercode.functions import is_reference
from evolve.documents import Document, Symbols
from evolve.games.openers import MAX_BREADTH, openers_tried, plays_out
from evolve.games.rules import MAX_PENALTY

Range = Annotated[list[float], Field(min_length=2, max_length=2)]


class PlayKeys(Document):
    """The keys that decide how a genome plays, which an experiment hands on to its champion."""

    family: str = "classic"
    features: list[str] = Field(default_factory=list)
    statistics: list[str] = Field(default_factory=list)
    opener: Symbols | None = None
    probe_pool: int | None = Field(None, ge=1)
    look_ahead: int | None = Field(None, ge=1, le=MAX_BREADTH)
    loss_penalty: float | None = Field(None, le=MAX_PENALTY)  # by default, the rules' cost

    @field_validator("opener")
    @classmethod
    def _check_opener(cls, opener: str | None) -> str | None:
        openers_tried(opener)
        return opener

    @property
    def looks_ahead(self) -> bool:
        """Whether it tries more than its own choice."""
        return (self.look_ahead or 1) > 1

    def for_a_genome(self) -> dict[str, Any]:
        """Return the keys. Only one that plays out guesses has any use for a loss penalty."""
        keys = self.model_dump(include=set(PlayKeys.model_fields))
        return keys if plays_out(self.opener, self.look_ahead) else keys | {"loss_penalty": None}

    @property
    def playing_references(self) -> list[str]:
        """The user's own code that a genome needs."""
        user_family = [self.family] if is_reference(self.family) else []
        return [*user_family, *self.features, *self.statistics]


class Space(PlayKeys):
    """The genomes that a search may reach."""

    ranges: dict[str, Range] = Field(default_factory=dict)
    frozen: dict[str, float] = Field(default_factory=dict)
    knockout: list[str] = Field(default_factory=list)


class Variation(Document):
    """How the built-in operators vary a genome. Scales are shares of a gene's range."""

    blend_share: float = Field(0.2, ge=0, le=1)
    blend_alpha: float = Field(0.5, ge=-0.5, le=10)
    mutation_rate: float = Field(0.35, ge=0, le=1)
    mutation_scale: float = Field(0.15, ge=0, le=10)
