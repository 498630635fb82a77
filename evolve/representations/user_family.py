"""`evolve.Family`: a kind of genome that a user defines, and how its scores are checked."""

import inspect
import linecache
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, ClassVar

import numpy as np

from evolve.arrays import Floats
from evolve.errors import EvolveError
from evolve.usercode.failures import blamed

OPERATORS = ("draw", "mate", "mutate")


class Family:
    """A kind of genome of your own. Give it `genes` and `score`.

    For a genome that is no vector, leave `genes` out, and give `draw()`, `mate(a, b)` and
    `mutate(genome)` as DEAP would have them. It may then be any JSON data.

    Attributes:
        genes: How many numbers from -1 to 1 a genome has, or `{name: (low, high)}`.

    Example:
        >>> class Greedy(evolve.Family):
        ...     genes = 2
        ...
        ...     def score(self, genome, options):
        ...         return genome[0] * options["buckets"] + genome[1] * options["is_candidate"]
        >>> run = evolve.run(family=Greedy, population=4, generations=2, report=False)
        >>> list(run.champion.genes)
        ['gene_0', 'gene_1']
    """

    genes: ClassVar[int | Mapping[str, Sequence[float]] | None] = None

    def score(self, genome: Any, options: Mapping[str, Floats]) -> Any:
        """Return a number for each row of `options`. In each position, the highest is played.

        Args:
            genome: An array of the genes, or the JSON data.
            options: Columns by name, with a row for each finalist in several positions.
        """
        raise NotImplementedError


def is_family(thing: object) -> bool:
    """Tell a user's kind of genome from a function of features, which can be a family too."""
    return isinstance(thing, type) and issubclass(thing, Family)


def started(kind: type[Family]) -> Family:
    """Return an instance of a class that has all that it needs, and nothing that is not used."""
    name = kind.__name__
    if kind.score is Family.score:
        raise EvolveError(f"the family {name!r} needs a method score(self, genome, options)")
    with blamed(f"the family {name!r} cannot start"):
        family = kind()
    defined = [method for method in OPERATORS if hasattr(family, method)]
    if family.genes is None and len(defined) < len(OPERATORS):
        missing = ", ".join(method for method in OPERATORS if method not in defined)
        raise EvolveError(f"the family {name!r} needs genes, or else the methods {missing}")
    if family.genes is not None and defined:
        raise EvolveError(
            f"the family {name!r} has genes, so its {defined[0]} would not be called; "
            "leave out genes, or name your operators in the experiment's crossover and mutation"
        )
    return family


def checked_scores(family: Family, genome: Any, options: Mapping[str, Floats], rows: int) -> Floats:
    """Return the family's scores for some options, or say what is wrong with them."""
    with blamed(f"the family {type(family).__name__!r} failed"):
        result = family.score(genome, options)
        scores = np.asarray(result)
    if scores.dtype.kind not in "biuf":
        raise _bad_score(family, f"numbers, not {result!r:.40}")
    if scores.shape != (rows,):
        raise _bad_score(family, f"one number for each row: shape ({rows},), not {scores.shape}")
    if not np.isfinite(scores).all():
        raise _bad_score(family, f"finite numbers, not {scores[~np.isfinite(scores)][0]}")
    return scores.astype(np.float64, copy=False)


def _bad_score(family: Family, wanted: str) -> EvolveError:
    message = f"the score of {type(family).__name__!r} must return {wanted}"
    with suppress(AttributeError):  # a compiled function has no lines
        code = inspect.unwrap(family.score).__code__
        last_line = max(line or 0 for _, _, line in code.co_lines())
        text = linecache.getline(code.co_filename, last_line).strip()
        message += f"\n  {code.co_filename}, line {last_line}: {text}".removesuffix(": ")
    return EvolveError(message)
