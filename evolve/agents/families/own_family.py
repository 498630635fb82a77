"""`evolve.Family`: a kind of genome that a user defines, and how its scores are checked."""

import inspect
import linecache
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from types import CodeType
from typing import Any, ClassVar

import numpy as np

from evolve.agents.usercode.failures import blamed
from evolve.arrays import Floats
from evolve.errors import EvolveError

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


def is_family(thing: Any) -> bool:
    """Tell a user's kind of genome from a function of features, which can be a family too."""
    kind = _class_of(thing)
    if not isinstance(kind, type):
        return False
    if hasattr(kind, "score") and not issubclass(kind, Family):
        raise EvolveError(f"the family {kind.__name__!r} must be a subclass of evolve.Family")
    return issubclass(kind, Family)


def _class_of(thing: Any) -> Any:
    return thing.func if isinstance(thing, partial) else thing


def started(kind: Callable[[], Family]) -> Family:
    """Return an instance of a class that has all that it needs, and nothing that is not used."""
    name = _class_of(kind).__name__
    if _class_of(kind).score is Family.score:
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
        wrong = scores[~np.isfinite(scores)][0]
        raise _bad_score(family, f"finite numbers, not {wrong}; to rule a guess out, give it -1e30")
    return scores.astype(np.float64, copy=False)


def _bad_score(family: Family, wanted: str) -> EvolveError:
    message = f"the score of {type(family).__name__!r} must return {wanted}"
    with suppress(AttributeError):  # a compiled function has no lines
        code = inspect.unwrap(family.score).__code__
        line = _line_to_blame(code)
        text = linecache.getline(code.co_filename, line).strip()
        message += f"\n  {code.co_filename}, line {line}: {text}".removesuffix(": ")
    return EvolveError(message)


def _line_to_blame(code: CodeType) -> int:
    """Return the line of a function's one `return`, or its first line if it has several."""
    lines = {line for _, _, line in code.co_lines() if line}
    returns = [line for line in lines if "return" in linecache.getline(code.co_filename, line)]
    return returns[0] if len(returns) == 1 else code.co_firstlineno
