"""The built-in linear families, and families with a researcher's own features."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from evolve.engine.features.buckets import BUCKET_COUNT, BucketFeatures, BucketSum
from evolve.engine.features.letters import LetterFeatures
from evolve.engine.features.user_features import NumpyFeatures
from evolve.engine.features.user_statistics import Statistic
from evolve.engine.kernels.finalists import STATISTICS
from evolve.engine.lexicon import Lexicon, lexicon_of
from evolve.engine.policies.contents import RISES, SIZES, WIN, ContentsFeatures, ContentsPolicy
from evolve.engine.policies.letters import LetterPolicy
from evolve.engine.policies.shortlist import ShortlistPolicy
from evolve.errors import EvolveError
from evolve.representations.base import Playing
from evolve.representations.genes import LARGEST_VALUE, Family, Gene
from evolve.usercode.code import Code
from evolve.wordle.feedback import MAX_TURNS
from evolve.wordle.game import Game

KNOTS = (1, 2, 3, 4, 6, 10, 20, 50, 150)  # and last, the size of the answer list
OPENER_AND_LATER = {"opener": range(1, 2), "later": range(2, MAX_TURNS + 1)}
TURN_BY_TURN = {
    "opener": range(1, 2),
    "second": range(2, 3),
    "third": range(3, 4),
    "later": range(4, MAX_TURNS + 1),
}

Ranges = Mapping[str, tuple[float, float]]


def _weights(ranges: Ranges) -> tuple[Gene, ...]:
    return tuple(Gene(name, low, high, name) for name, (low, high) in ranges.items())


def _phased_weights(ranges: Ranges, phases: Mapping[str, range]) -> tuple[Gene, ...]:
    return tuple(
        Gene(f"{phase}_{name}", low, high, name, turns, (_least(name), LARGEST_VALUE))
        for phase, turns in phases.items()
        for name, (low, high) in ranges.items()
    )


def _least(feature: str) -> float:
    return 0 if feature.startswith("rise_") else -LARGEST_VALUE  # a cost curve never falls


def last_knot(answers: int) -> int:
    """Return where a cost curve ends: at the size of the answer list, if that is past the rest."""
    return max(answers, KNOTS[-1] + 1)


def _rise(start: int, end: int | None) -> BucketSum:
    """Minus the cost, to all of a bucket's words, of the curve's rise between two knots."""

    def width(lexicon: Lexicon) -> int:
        return (end or last_knot(len(lexicon.answers))) - start

    return BucketSum(
        f"rise_to_{end or 'all'}",
        lambda size, lexicon: -size * np.clip(size - start, 0, width(lexicon)),
        divisor=width,
    )


def _beyond(rank: int) -> BucketSum:
    """Minus the words, or their weight, that are not among the `rank` likeliest of their bucket."""
    return BucketSum(f"beyond_{rank}", lambda size, _: -np.maximum(size - rank, 0))


_CLASSIC_GENES = (
    *_weights(
        {
            "positional_frequency": (-0.5, 1),
            "letter_frequency": (-0.5, 1),
            "split_seeking": (0, 2),
            "unique_letters": (-1, 1),
            "answer_bias": (-0.1, 0.3),
            "common_word_bias": (0, 0.2),
        }
    ),
    Gene("commit_threshold", 1, 20, limits=(0, LARGEST_VALUE)),
    Gene("commit_turn", 1, MAX_TURNS, limits=(1, MAX_TURNS), inert=MAX_TURNS),
)
_LETTERS_GENES = _CLASSIC_GENES + _weights(
    {"slot_split_seeking": (0, 2), "second_copy_split_seeking": (0, 2), "win_chance": (0, 2)}
)

_PARTITION = BucketFeatures(
    (
        BUCKET_COUNT,
        BucketSum("sum_of_squares", lambda size, _: -size * size, per_candidate=True),
        BucketSum("singletons", lambda size, _: 1 * (size == 1)),
        BucketSum("pairs", lambda size, _: 1 * (size == 2)),
    ),
    largest=True,
    candidate_terms=True,
)
_CURVE = BucketFeatures(
    tuple(_rise(start, end) for start, end in pairwise((*KNOTS, None)) if start),
    candidate_terms=True,
)
_ODDS = BucketFeatures(tuple(map(_beyond, (1, 2, 4, 8, 24))), candidate_terms=True)


def _bucket_family(name: str, features: BucketFeatures, phases: Mapping[str, range]) -> Family:
    ranges = dict.fromkeys(features.names, (0.0, 1.0)) | {"win_bonus": (0.0, 2.0)}
    return Family(name, features, _phased_weights(ranges, phases))


def _contents_family(own: tuple[Statistic, ...] = ()) -> Family:
    features = ContentsFeatures(own)
    ranges = dict.fromkeys(features.names, (-0.3, 0.3)) | dict.fromkeys(RISES, (0.0, 0.5))
    genes = _phased_weights(ranges | {WIN: (0.0, 2.0)}, OPENER_AND_LATER)
    return Family("contents", features, genes, ContentsPolicy)


LINEAR_FAMILIES = {
    family.name: family
    for family in (
        Family("classic", LetterFeatures(), _CLASSIC_GENES, LetterPolicy),
        Family("letters", LetterFeatures(), _LETTERS_GENES, LetterPolicy),
        _bucket_family("partition", _PARTITION, OPENER_AND_LATER),
        _bucket_family("curve", _CURVE, OPENER_AND_LATER),
        _bucket_family("phased", _CURVE, TURN_BY_TURN),
        _bucket_family("odds", _ODDS, TURN_BY_TURN),
        _contents_family(),
    )
}


def find_family(playing: Playing, code: Code, game: Game) -> Family:
    """Return a built-in family or one of the user's features, with any `features` added."""
    if playing.family == "contents":
        if playing.features:
            raise EvolveError(f"the family {playing.family!r} takes statistics, not features")
        return _contents_family(own_statistics(playing, code, game))
    if playing.statistics:
        raise EvolveError(f"the family {playing.family!r} takes features, not statistics")
    base = LINEAR_FAMILIES.get(playing.family)
    if base and not playing.features:
        return base
    functions = [code[reference] for reference in playing.playing_references]
    named = [(getattr(f.function, "__name__", f.name), f.function) for f in functions]
    combined = NumpyFeatures(lexicon_of(game), base.features if base else BucketFeatures(), named)
    if "<lambda>" in combined.added:
        raise EvolveError(
            "a feature's gene needs a name: define it with def, or return a dictionary"
        )
    genes = (*(base.genes if base else ()), *_weights(dict.fromkeys(combined.added, (-1, 1))))
    settings = [gene.name for gene in genes if gene.name != gene.feature]
    for repeated, count in Counter([*combined.names, *settings]).items():
        if count > 1:
            raise EvolveError(f"the name {repeated!r} is taken; give your feature another")
    if not genes:
        raise EvolveError(f"family {playing.family!r} has no features")
    return Family(playing.family, combined, genes, base.chooser if base else ShortlistPolicy)


def own_statistics(
    playing: Playing, code: Code, game: Game, taken: Sequence[str] = ()
) -> tuple[Statistic, ...]:
    """Return the user's statistics, each tried once so as to fail early."""
    own = tuple(Statistic(code[name].name, code[name].function) for name in playing.statistics)
    names, lexicon = [*taken, *STATISTICS, SIZES, WIN], lexicon_of(game)
    for statistic in own:
        if statistic.name in names or not statistic.name.isidentifier():
            raise EvolveError(
                f"a statistic cannot be named {statistic.name!r}; define it with another name"
            )
        names.append(statistic.name)
        statistic.scaled(lexicon, lexicon.everything[:3])
    return own
