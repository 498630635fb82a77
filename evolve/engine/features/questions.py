"""The features of the family `overlap`, and the arrays that their kernel reads."""

from functools import lru_cache

import numpy as np

from evolve.agents.families import overlap as questions
from evolve.agents.families.overlap import COLUMNS, FEATURES, SCALE, Questions, Scratch
from evolve.arrays import Ints, Unsigned
from evolve.engine.features.letter_trie import spellings_of
from evolve.engine.lexicon import Lexicon
from evolve.engine.positions import Frontier
from evolve.games.frequency import TOP_COMMONNESS

# In the order of a record's columns.
NAMES = (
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

# A position's probes are those with the most spread in all. Longer lists played no better.
SHORTLIST = 256
SMALL_SHORTLIST = 64
SMALL_POSITION = 8  # with fewer candidates than this, the small shortlist will do


def shortlist_lengths(sizes: Ints) -> Ints:
    """Return how many probes are considered in positions with so many candidates."""
    return np.where(sizes < SMALL_POSITION, SMALL_SHORTLIST, SHORTLIST)


def describe(
    asked: Questions, frontier: Frontier, places: Ints, probes: Ints
) -> tuple[Unsigned, Ints]:
    """Return the records of some positions end to end, and their bounds."""
    sizes = frontier.candidate_counts()[places]
    room = int((4 + COLUMNS * (sizes + probes)).sum())
    records = np.empty(room, np.uint16)
    bounds = np.empty(len(places) + 1, np.int64)
    scratch = _new_scratch(asked, int(sizes.max()))
    questions.describe_positions(asked, frontier, places, probes, scratch, records, bounds)
    return records[: bounds[-1]], bounds


@lru_cache(maxsize=64)  # a suite's lists take turns
def questions_of(lexicon: Lexicon, probe_pool: int | None) -> Questions:
    """Number the questions: a "here" for each cell, and then one for each copy of a letter."""
    words = spellings_of(lexicon)
    cells = len(words.cell_letter)
    here = words.cells
    anywhere = words.tokens + np.uint16(cells)
    token_kinds = np.where(words.token_copy == 0, questions.ANYWHERE, questions.TWICE)
    tiles, tile_numbers = np.unique(here.astype(np.uint32) << 16 | anywhere, return_inverse=True)
    in_pool = np.zeros(len(lexicon.everything), np.bool_)
    in_pool[lexicon.probe_pool(probe_pool)] = True
    return Questions(
        asked=np.hstack([anywhere, here]),
        kind=np.append(np.full(cells, questions.HERE), token_kinds).astype(np.uint8),
        letter=np.append(words.cell_letter, words.token_letter),
        tile=np.ascontiguousarray(tile_numbers.reshape(here.shape).T, np.uint16),
        of_tile=np.column_stack([tiles >> 16, tiles & 0xFFFF]).astype(np.uint16),
        packed=lexicon.packed,
        commonness=lexicon.commonness * SCALE // TOP_COMMONNESS,
        in_pool=in_pool,
    )


def _new_scratch(asked: Questions, most: int) -> Scratch:
    """Return working space for positions of up to `most` candidates."""
    words, per_word = asked.asked.shape
    count = len(asked.kind)
    live = min(count, most * per_word)
    return Scratch(
        yes=np.empty(count, np.int64),
        spread=np.empty(count, np.uint16),
        root_spread=np.empty(count, np.uint16),
        live_place=np.empty(count, np.int64),
        yes_bits=np.empty((live, most // 64 + 1), np.uint64),
        pairs=np.empty(live * live, questions.PAIR),
        tile_spread=np.empty(len(asked.of_tile), np.uint16),
        total_spread=np.empty(words, np.uint16),
        guesses=np.empty(words, np.uint16),
        earlier=np.empty(per_word, np.int64),
        factor=np.empty((per_word, per_word)),
        sums=np.empty(FEATURES, np.int64),
    )
