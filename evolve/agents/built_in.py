"""The built-in linear families, and families with a researcher's own features."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from evolve.agents.families.contents import RISES, SIZES, WIN, ContentsFeatures, ContentsPolicy
from evolve.agents.families.finalists import STATISTICS
from evolve.agents.families.own_features import NumpyFeatures
from evolve.agents.families.own_statistics import Statistic
from evolve.agents.genomes.genes import LARGEST_VALUE, Gene
from evolve.agents.genomes.keys import PlayKeys
from evolve.agents.usercode.code import Code
from evolve.agents.usercode.functions import UserFunction
from evolve.agents.weight_family import COMMIT_THRESHOLD, WeightFamily, commit_turn_gene
from evolve.engine.features.buckets import BUCKET_COUNT, BucketFeatures, BucketSum
from evolve.engine.features.letters import LetterFeatures
from evolve.engine.lexicon import Lexicon, lexicon_of
from evolve.engine.policies.letters import LetterPolicy
from evolve.engine.policies.overlap import OverlapFeatures, OverlapPolicy
from evolve.errors import EvolveError
from evolve.games.game import Game
from evolve.games.rules import WORDLE

KNOTS = (1, 2, 3, 4, 6, 10, 20, 50, 150)  # and last, the size of the answer list
# The first and last turn of each phase that has genes of its own.
OPENER_AND_LATER = {"opener": (1, 1), "later": (2, None)}
TURN_BY_TURN = {"opener": (1, 1), "second": (2, 2), "third": (3, 3), "later": (4, None)}

Ranges = Mapping[str, tuple[float, float]]
Phases = Mapping[str, tuple[int, int | None]]


def _weights(ranges: Ranges) -> tuple[Gene, ...]:
    return tuple(Gene(name, low, high, name) for name, (low, high) in ranges.items())


def _phased_weights(ranges: Ranges, phases: Phases) -> tuple[Gene, ...]:
    return tuple(
        Gene(f"{phase}_{name}", low, high, name, first, last, (_least(name), LARGEST_VALUE))
        for phase, (first, last) in phases.items()
        for name, (low, high) in ranges.items()
    )


def _least(feature: str) -> float:
    return 0 if feature.startswith("rise_") else -LARGEST_VALUE  # a cost curve never falls


def last_knot(answers: int) -> int:
    """Return where a cost curve ends: at the size of the answer list, if that is past the rest."""
    return max(answers, KNOTS[-1] + 1)


def _rise(start: int, end: int | None) -> BucketSum:
    """Return the feature for one stretch of the cost curve, between two knots.

    With knots at 6 and 10, a bucket of 8 words has climbed half of this stretch, and each of its
    words pays for that. The feature is minus that cost, since more of a feature is better.
    """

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
    COMMIT_THRESHOLD,
    commit_turn_gene(WORDLE),
)
_LETTERS_GENES = _CLASSIC_GENES + _weights(
    {"slot_split_seeking": (0, 2), "second_copy_split_seeking": (0, 2), "win_chance": (0, 2)}
)

_PARTITION = BucketFeatures(
    (
        BUCKET_COUNT,
        BucketSum("sum_of_squares", lambda size, _: -size * size, per_candidate=True),
        BucketSum("singletons", lambda size, _: np.where(size == 1, 1, 0)),
        BucketSum("pairs", lambda size, _: np.where(size == 2, 1, 0)),
    ),
    largest=True,
    candidate_terms=True,
)
_CURVE = BucketFeatures(
    tuple(_rise(start, end) for start, end in pairwise((*KNOTS, None)) if start),
    candidate_terms=True,
)
_ODDS = BucketFeatures(tuple(map(_beyond, (1, 2, 4, 8, 24))), candidate_terms=True)
BUCKET_SUMS = (*_PARTITION.sums, *_CURVE.sums, *_ODDS.sums)


def _bucket_family(name: str, features: BucketFeatures, phases: Phases) -> WeightFamily:
    ranges = dict.fromkeys(features.names, (0.0, 1.0)) | {"win_bonus": (0.0, 2.0)}
    return WeightFamily(name, _phased_weights(ranges, phases), features)


def _contents_family(statistics: tuple[Statistic, ...] = ()) -> WeightFamily:
    features = ContentsFeatures(statistics)
    ranges = dict.fromkeys(features.names, (-0.3, 0.3)) | dict.fromkeys(RISES, (0.0, 0.5))
    genes = _phased_weights(ranges | {WIN: (0.0, 2.0)}, OPENER_AND_LATER)
    return WeightFamily("contents", genes, features, ContentsPolicy)


def _overlap_family() -> WeightFamily:
    """Every weight may have either sign, so that evolution has to find out which."""
    features = OverlapFeatures()
    alike_at_all_sizes = ("positional_frequency", "common_word_bias", "late_answer_bias")
    ranges = {}
    for name in features.names:
        weight, _, size = name.partition("_at_")
        reach = 2.0 if weight.endswith("answer_bias") else 1.0
        if not size:
            ranges[name] = (-reach, reach)
        elif weight not in alike_at_all_sizes:
            ranges[name] = (-reach / 2, reach / 2)
    genes = (*_weights(ranges), replace(COMMIT_THRESHOLD, high=6))
    return WeightFamily("overlap", genes, features, OverlapPolicy)


LINEAR_FAMILIES = {
    family.name: family
    for family in (
        WeightFamily("classic", _CLASSIC_GENES, LetterFeatures(), LetterPolicy),
        WeightFamily("letters", _LETTERS_GENES, LetterFeatures(), LetterPolicy),
        _overlap_family(),
        _bucket_family("partition", _PARTITION, OPENER_AND_LATER),
        _bucket_family("curve", _CURVE, OPENER_AND_LATER),
        _bucket_family("phased", _CURVE, TURN_BY_TURN),
        _bucket_family("odds", _ODDS, TURN_BY_TURN),
        _contents_family(),
    )
}


def find_family(keys: PlayKeys, code: Code, game: Game) -> WeightFamily:
    """Return a built-in family or one of the user's features, with any `features` added."""
    if keys.family == "contents":
        if keys.features:
            raise EvolveError(f"the family {keys.family!r} takes statistics, not features")
        return _contents_family(user_statistics(keys, code, game))
    if keys.family == "overlap" and keys.playing_references:
        raise EvolveError("the family 'overlap' takes no features or statistics; 'letters' does")
    if keys.statistics:
        raise EvolveError(f"the family {keys.family!r} takes features, not statistics")
    without_genes = WeightFamily(keys.family, (), BucketFeatures())
    base = LINEAR_FAMILIES.get(keys.family, without_genes)
    if not keys.playing_references:
        return base
    return _with_features(base, [code[reference] for reference in keys.playing_references], game)


def _with_features(base: WeightFamily, functions: list[UserFunction], game: Game) -> WeightFamily:
    named = [(getattr(each.function, "__name__", each.name), each.function) for each in functions]
    features = NumpyFeatures(lexicon_of(game), base.features, named)
    if "<lambda>" in features.added:
        raise EvolveError(
            "a feature's gene needs a name: define it with def, or return a dictionary"
        )
    genes = base.genes + _weights(dict.fromkeys(features.added, (-1, 1)))
    other_names = [gene.name for gene in genes if gene.name != gene.feature]
    for name, count in Counter([*features.names, *other_names]).items():
        if count > 1:
            raise EvolveError(f"the name {name!r} is taken; give your feature another")
    if not genes:
        raise EvolveError(f"family {base.name!r} has no features")
    return replace(base, genes=genes, features=features)


def user_statistics(
    keys: PlayKeys, code: Code, game: Game, taken: Sequence[str] = ()
) -> tuple[Statistic, ...]:
    """Return the user's statistics, each tried once so as to fail early."""
    statistics = tuple(Statistic(code[name].name, code[name].function) for name in keys.statistics)
    names = [*taken, *STATISTICS, SIZES, WIN]
    lexicon = lexicon_of(game)
    for statistic in statistics:
        if statistic.name in names or not statistic.name.isidentifier():
            raise EvolveError(
                f"a statistic cannot be named {statistic.name!r}; define it with another name"
            )
        names.append(statistic.name)
        statistic.scaled(lexicon, lexicon.everything[:3])
    return statistics
