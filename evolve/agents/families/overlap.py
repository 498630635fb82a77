"""The family `overlap`, which measures a guess by the yes-or-no questions that it asks.

Each letter of a guess asks two questions: "is it here?" and "is it anywhere?" or, for a repeated
letter, "is it there twice?". If a share p of the candidates say yes, the question's *spread* is
4p(1 - p): 1 for an even split, and 0 if all agree. A question with some spread is *live*.

Two questions overlap if the same candidates answer yes to both. With p12 the share that do, their
covariance is c = 4(p12 - p1 p2). Among BATCH, CATCH, MOUND and POUND, "is there an A?" and "is
there a T?" each have a spread of 1, and c = 1. So the second has no *new spread*: what is left of
its spread after a least-squares fit to the guess's earlier questions. That fit needs only the
covariances, and is one step of a Cholesky factorisation.

A position's options are its candidates and a shortlist of probes. No feedback is ever computed.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from evolve.agents.genomes.genes import Gene
from evolve.agents.genomes.keys import Space
from evolve.agents.genomes.linear import COMMIT_THRESHOLD, Linear, weight_genes
from evolve.agents.genomes.representation import Representation
from evolve.agents.usercode.code import Code
from evolve.arrays import Floats, Ints, Records, Unsigned, WordIds
from evolve.engine.buckets import flagged
from evolve.engine.compiling import inner
from evolve.engine.feedback import Words
from evolve.engine.graph import Graph
from evolve.engine.letters import spellings_of
from evolve.engine.lexicon import Lexicon, kept_with_lexicon
from evolve.engine.policy import Policy, WeightedPolicy, Weights
from evolve.engine.positions import At, Frontier, candidates_of, listed_in, probes_in
from evolve.engine.primitives import copy, empty, zeros
from evolve.engine.tables import Table, describer
from evolve.engine.threads import Room
from evolve.errors import EvolveError
from evolve.games.frequency import TOP_COMMONNESS
from evolve.games.game import Game

_COLUMNS = (
    "slot_split_seeking",
    "split_seeking",
    "second_copy_split_seeking",
    "slot_rare_splits",
    "rare_splits",
    "new_slot_splits",
    "new_splits",
    "new_slot_rare_splits",
    "new_rare_splits",
    "new_questions",
    "letter_overlap",
    "slot_overlap",
    "same_letter_overlap",
    "empty_cells",
    "positional_frequency",
    "letter_frequency",
    "common_word_bias",
    "answer_bias",
)
# Where they are. SPREAD has one for each kind of question. The next three each have one for the
# "here" questions, and then one for the others.
SPREAD, ROOT_SPREAD, NEW_SPREAD, NEW_ROOT_SPREAD, NEW_QUESTIONS = 0, 3, 5, 7, 9
LETTER_OVERLAP, SLOT_OVERLAP, SAME_LETTER_OVERLAP, EMPTY_CELLS = range(10, 14)
YES_HERE, YES_ANYWHERE, COMMONNESS, IS_CANDIDATE = range(14, 18)
HERE, ANYWHERE, TWICE = range(3)  # the kinds of question
SCALE = 1024  # what stands for 1 in a column

# Each weight has a gene, and one more for each of these numbers of candidates, which is added.
SIZES = ("3", "5", "10", "25", "100", "all")
_WEIGHTS = (*_COLUMNS, "late_answer_bias")
_FEATURES = [name for each in _WEIGHTS for name in (each, *(f"{each}_at_{n}" for n in SIZES))]
_LATE_TURNS = 3  # the last of a game: from turn 4, in Wordle

# A position's probes are those with the most spread in all. Longer lists played no better.
SHORTLIST = 256
SMALL_SHORTLIST = 64
SMALL_POSITION = 8  # with fewer candidates than this, the small shortlist will do

_EMPTY_CELL = SCALE // 16
_LARGEST = 2**16 - 1  # the cap on a feature
_NOTHING_NEW = 1e-9  # what rounding leaves of the spread of a question that is wholly repeated

# What is known of two live questions: their covariance, its square in fixed point, and how many
# of the four ways to answer them no candidate has.
PAIR = np.dtype(
    [
        ("covariance", np.float64),
        ("overlap", np.int32),
        ("empty", np.int16),
        ("is_counted", np.int16),
    ]
)


class Overlap(Linear):
    """The genes. Every weight may have either sign, so that evolution has to find out which."""

    def __init__(self, space: Space, code: Code, game: Game) -> None:
        if space.playing_references:
            raise EvolveError(
                "the family 'overlap' takes no features or statistics; 'letters' does"
            )
        self._length = game.length
        super().__init__(space, code, game, self.usual_genes("overlap"), _FEATURES)

    @staticmethod
    def usual_genes(family: str) -> Sequence[Gene]:
        """Return the genes."""
        alike_at_all_sizes = ("positional_frequency", "common_word_bias", "late_answer_bias")
        ranges = {}
        for name in _FEATURES:
            weight, _, size = name.partition("_at_")
            reach = 2.0 if weight.endswith("answer_bias") else 1.0
            if not size:
                ranges[name] = (-reach, reach)
            elif weight not in alike_at_all_sizes:
                ranges[name] = (-reach / 2, reach / 2)
        return (*weight_genes(ranges), replace(COMMIT_THRESHOLD, high=6))

    def make_policy(self, lexicon: Lexicon, weights: Weights, genomes: Floats) -> Policy:
        """Return the policy."""
        return OverlapPolicy(lexicon, weights)

    def _genome_like(
        self, other: Representation, genome: Any, notify: Callable[[str], None]
    ) -> Sequence[float]:
        """Take the genes that `letters` has too. It averages over letters where this sums."""
        if other.space.family not in ("classic", "letters"):
            return super()._genome_like(other, genome, notify)
        genes = other.describe(genome)
        ours = self.gene_set.gene_names
        if lost := [name for name in genes if name not in ours]:
            notify(
                f"the family 'overlap' has no gene like {', '.join(lost)}, so it plays otherwise"
            )
        per_word = ("answer_bias", "common_word_bias", "commit_threshold")
        taken = {
            name: value if name in per_word else value / self._length
            for name, value in genes.items()
        }
        return [taken.get(name, 0.0) for name in ours]


class OverlapPolicy(WeightedPolicy):
    """Has a weight for each column at each size, in two phases: early turns and late ones."""

    terms = _COLUMNS

    def __init__(self, lexicon: Lexicon, weights: Weights) -> None:
        genes = weights.values.reshape(-1, len(_WEIGHTS), 1 + len(SIZES))
        by_size = (genes[..., :1] + genes[..., 1:]).swapaxes(1, 2).reshape(len(genes), -1)
        turns = np.array(lexicon.game.rules.every_turn)
        is_late = (turns > len(turns) - _LATE_TURNS).astype(np.int64)
        super().__init__(lexicon, weights._replace(values=np.stack([by_size] * 2), phases=is_late))
        sizes = list(map(int, SIZES[:-1]))
        knots = np.array([*sizes, max(len(lexicon.answers), sizes[-1] + 1)])
        self.team = self.team._replace(knots=knots)

    def whole_weights(self, scaled: Floats) -> Floats:
        """The last weight is added to the bias for candidates, in the late phase."""
        whole: Floats = np.rint(scaled).reshape(*scaled.shape[:2], len(SIZES), len(_WEIGHTS))
        whole[1, ..., IS_CANDIDATE] += whole[1, ..., -1]
        return whole[..., :-1]

    def units(self, frontier: Frontier) -> Floats:
        """Columns are in fixed point."""
        return np.full(len(frontier.positions), float(SCALE))

    def describe(self, graph: Graph, frontier: Frontier, threads: int) -> None:
        """Add the tables."""
        given = _questions_of(self.lexicon)
        self.share(_describe, given, self.words, graph, frontier, threads=threads)


class Questions(NamedTuple):
    """The questions that the legal guesses ask."""

    asked: Unsigned  # by word: its "anywhere" and "twice" questions, then its "here" questions
    kind: Unsigned  # by question
    letter: Unsigned  # by question
    tile: Unsigned  # by slot and word: a number for the two questions of that letter
    of_tile: Unsigned  # those two, by that number
    commonness: Ints  # in units of 1 / SCALE


class Answers(NamedTuple):
    """What one position's candidates say."""

    size: int
    yes: Ints  # by question: the candidates that say yes
    spread: Unsigned  # by question, in fixed point
    root_spread: Unsigned
    live_place: Ints  # by question: its place among the live ones, or -1
    yes_bits: Unsigned  # by live place: a bit for each candidate that says yes
    pairs: Records  # by two live places; each is counted when a guess first asks it


@kept_with_lexicon
def _questions_of(lexicon: Lexicon) -> Questions:
    """Number the questions: a "here" for each spot, and then one for each copy of a letter."""
    words = spellings_of(lexicon)
    spots = len(words.spot_letter)
    here = words.spots
    anywhere = words.tokens + np.uint16(spots)
    token_kinds = np.where(words.token_copy == 0, ANYWHERE, TWICE)
    tiles, tile_numbers = np.unique(here.astype(np.uint32) << 16 | anywhere, return_inverse=True)
    return Questions(
        asked=np.hstack([anywhere, here]),
        kind=np.append(np.full(spots, HERE), token_kinds).astype(np.uint8),
        letter=np.append(words.spot_letter, words.token_letter),
        tile=np.ascontiguousarray(tile_numbers.reshape(here.shape).T, np.uint16),
        of_tile=np.column_stack([tiles >> 16, tiles & 0xFFFF]).astype(np.uint16),
        commonness=lexicon.commonness * SCALE // TOP_COMMONNESS,
    )


@inner
def _overlap_table(
    questions: Questions, words: Words, at: At, members: WordIds, room: Room
) -> Table:
    candidates = candidates_of(at, members)
    answers = _count_answers(questions, candidates, room)
    guesses = listed_in(at, members)
    if not len(guesses):
        guesses = _options(questions, answers, words, at, members, room)
    is_candidate = flagged(words, candidates, room)
    values = empty(room, (len(guesses), len(_COLUMNS)), np.float64)
    sums = empty(room, len(_COLUMNS), np.int64)
    asked = questions.asked.shape[1]
    earlier = empty(room, asked, np.int64)
    factor = empty(room, (asked, asked), np.float64)
    for row, guess in enumerate(guesses):
        _measure(questions, answers, guess, earlier, factor, sums)
        if is_candidate[guess]:
            sums[IS_CANDIDATE] = SCALE
            sums[COMMONNESS] = questions.commonness[guess]
        for column in range(len(sums)):
            values[row, column] = min(sums[column], _LARGEST)
    return guesses, values


@inner
def _options(
    questions: Questions, answers: Answers, words: Words, at: At, members: WordIds, room: Room
) -> WordIds:
    """Return the candidates, and then the shortlist of probes."""
    size = answers.size
    guesses: WordIds = empty(room, size + SHORTLIST + 1, np.uint16)
    copy(candidates_of(at, members), guesses)
    may_probe, probes = probes_in(words, at, members, room)
    if not probes:
        return guesses[:size]
    wanted = SMALL_SHORTLIST if size < SMALL_POSITION else SHORTLIST
    spreads = _total_spreads(questions, answers, may_probe, room)
    return guesses[: size + _shortlist(spreads, wanted, guesses[size:])]


@inner
def _count_answers(questions: Questions, candidates: WordIds, room: Room) -> Answers:
    size = len(candidates)
    yes = zeros(room, len(questions.kind), np.int64)
    for word in candidates:
        for question in questions.asked[word]:
            yes[question] += 1
    spread = zeros(room, len(yes), np.uint16)
    root_spread = empty(room, len(yes), np.uint16)
    live_place = empty(room, len(yes), np.int64)
    live = 0
    for question in range(len(yes)):
        live_place[question] = -1
        if 0 < yes[question] < size:
            spread[question] = _scaled(_spread(yes[question], size))
            root_spread[question] = _scaled(math.sqrt(_spread(yes[question], size)))
            live_place[question] = live
            live += 1
    yes_bits = zeros(room, (live, (size + 63) // 64), np.uint64)
    for place in range(size):
        for question in questions.asked[candidates[place]]:
            if live_place[question] >= 0:
                yes_bits[live_place[question], place // 64] |= np.uint64(1) << np.uint64(place % 64)
    pairs = zeros(room, (live, live), PAIR)
    return Answers(size, yes, spread, root_spread, live_place, yes_bits, pairs)


@inner
def _total_spreads(questions: Questions, answers: Answers, may_probe: Any, room: Room) -> Unsigned:
    """Return each probe's total spread, and 0 for any other word."""
    by_tile = empty(room, len(questions.of_tile), np.uint16)
    for tile, (here, anywhere) in enumerate(questions.of_tile):
        by_tile[tile] = answers.spread[here] + answers.spread[anywhere]
    totals: Unsigned = zeros(room, len(may_probe), np.uint16)
    for tiles in questions.tile:
        for word in range(len(totals)):
            totals[word] += by_tile[tiles[word]]
    for word in range(len(totals)):
        totals[word] *= may_probe[word]
    return totals


@inner
def _shortlist(totals: Unsigned, wanted: int, out: WordIds) -> int:
    """List the words with the highest totals above 0, the first of equals, and count them.

    The bar that they must reach is found by halving: counting is SIMD work, and sorting is not.
    """
    bar = 1
    too_high = _LARGEST
    while too_high - bar > 1:
        middle = (bar + too_high) // 2
        if _count_from(totals, np.uint16(middle)) >= wanted:
            bar = middle
        else:
            too_high = middle
    room_at_bar = wanted - _count_from(totals, np.uint16(bar + 1))
    count = 0
    for word in range(len(totals)):
        if totals[word] >= bar and (totals[word] > bar or room_at_bar > 0):
            room_at_bar -= totals[word] == bar
            out[count] = word
            count += 1
    return count


@inner
def _count_from(totals: Unsigned, bar: np.uint16) -> int:
    count = np.uint16(0)
    for word in range(len(totals)):
        count = np.uint16(count + np.uint16(totals[word] >= bar))
    return int(count)


@inner
def _measure(
    questions: Questions, answers: Answers, guess: int, earlier: Ints, factor: Floats, sums: Ints
) -> None:
    """Write the columns of one guess to `sums`.

    Its live questions so far go in `earlier`. Their Cholesky `factor` has one over each entry of
    its diagonal.
    """
    sums[:] = 0
    count = 0
    for question in questions.asked[guess]:
        if answers.live_place[question] < 0:
            continue
        kind = questions.kind[question]
        is_elsewhere = kind != HERE
        sums[SPREAD + kind] += answers.spread[question]
        sums[ROOT_SPREAD + is_elsewhere] += answers.root_spread[question]
        if kind != TWICE:
            sums[YES_HERE + is_elsewhere] += answers.yes[question]
        new_spread = _overlap_with_earlier(
            questions, answers, question, earlier[:count], factor, sums
        )
        factor[count, count] = 0
        if new_spread > _NOTHING_NEW:
            root = math.sqrt(new_spread)
            factor[count, count] = 1 / root
            sums[NEW_SPREAD + is_elsewhere] += _scaled(new_spread)
            sums[NEW_ROOT_SPREAD + is_elsewhere] += _scaled(root)
            sums[NEW_QUESTIONS] += SCALE
        earlier[count] = question
        count += 1
    sums[YES_HERE] = _scaled(sums[YES_HERE] / answers.size)
    sums[YES_ANYWHERE] = _scaled(sums[YES_ANYWHERE] / answers.size)


@inner
def _overlap_with_earlier(
    questions: Questions, answers: Answers, question: int, earlier: Ints, factor: Floats, sums: Ints
) -> float:
    """Add up a question's overlap with the earlier ones, and return its new spread."""
    count = len(earlier)
    new_spread = _spread(answers.yes[question], answers.size)
    pairs = answers.pairs[np.uint64(answers.live_place[question])]
    for place in range(count):
        other = np.uint64(earlier[place])
        pair = pairs[np.uint64(answers.live_place[other])]
        if not pair["is_counted"]:
            _count_pair(answers, question, other, pair)
        if questions.letter[question] == questions.letter[other]:
            sums[SAME_LETTER_OVERLAP] += pair["overlap"]
        elif questions.kind[question] == HERE:  # those come last, so any pair with one is here
            sums[SLOT_OVERLAP] += pair["overlap"]
        else:
            sums[LETTER_OVERLAP] += pair["overlap"]
        sums[EMPTY_CELLS] += pair["empty"] * _EMPTY_CELL
        shared = pair["covariance"]
        for before in range(place):
            shared -= factor[count, before] * factor[place, before]
        shared *= factor[place, place]
        factor[count, place] = shared
        new_spread -= shared * shared
    return new_spread


@inner
def _count_pair(answers: Answers, first: int, second: Any, pair: Any) -> None:
    """Count the candidates that say yes to both of two questions."""
    size = answers.size
    first_bits = answers.yes_bits[answers.live_place[first]]
    second_bits = answers.yes_bits[answers.live_place[second]]
    both = 0
    for block in range(len(first_bits)):
        both += _count_bits(first_bits[block] & second_bits[block])
    only_first = answers.yes[first] - both
    only_second = answers.yes[second] - both
    neither = size - both - only_first - only_second
    covariance = 4 * (both * neither - only_first * only_second) / (size * size)
    pair["is_counted"] = True
    pair["covariance"] = covariance
    pair["overlap"] = _scaled(covariance * covariance)
    pair["empty"] = (both == 0) + (only_first == 0) + (only_second == 0) + (neither == 0)


@inner
def _spread(yes: int, size: int) -> float:
    return 4 * yes * (size - yes) / (size * size)


@inner
def _count_bits(bits: np.uint64) -> int:
    """The compiler knows this loop, and makes it one instruction."""
    count = 0
    while bits:
        bits &= bits - np.uint64(1)
        count += 1
    return count


@inner
def _scaled(value: float) -> int:
    return int(value * SCALE + 0.5)


_describe = describer(_overlap_table)
