"""Unpacking positions' records into flat tables, from which NumPy makes a user's columns."""

from typing import NamedTuple

from evolve.agents.families import finalists
from evolve.agents.families.finalists import FINALIST_WIDTH, HEADER_WIDTH, Record
from evolve.arrays import Floats, Ints
from evolve.engine import letters
from evolve.engine.compiling import kernel
from evolve.engine.kernels.hashing import Fetched
from evolve.engine.positions import Frontier


class Unpacked(NamedTuple):
    """The finalists of some positions end to end, and each one's buckets of three or more."""

    finalists: Record  # a row for each, with the columns of a record's
    owners: Ints  # by bucket: the row of the finalist that makes it
    buckets: Record  # a row for each: its size, then its statistics


@kernel
def write_headers(fetched: Fetched, headers: Record, first_words: Ints) -> None:
    """Write each position's header, and its first finalist."""
    for place in range(len(headers)):
        data = fetched.fresh if fetched.is_fresh[place] else fetched.kept
        record = data[fetched.start[place] :]
        for column in range(HEADER_WIDTH):
            headers[place, column] = record[column]
        first_words[place] = record[HEADER_WIDTH + finalists.WORD]


@kernel
def unpack(fetched: Fetched, places: Ints, out: Unpacked) -> None:
    """Copy the records of some positions. A bucket that several finalists make is repeated."""
    width = out.buckets.shape[1]
    row = 0
    bucket = 0
    for place in places:
        data = fetched.fresh if fetched.is_fresh[place] else fetched.kept
        rows, entries, distinct = finalists.parts_of(data[fetched.start[place] :])
        first_entry = 0
        for start in range(0, len(rows), FINALIST_WIDTH):
            for column in range(FINALIST_WIDTH):
                out.finalists[row, column] = rows[start + column]
            end_entry = rows[start + finalists.ENTRIES_END]
            for entry in entries[first_entry:end_entry]:
                out.owners[bucket] = row
                for column in range(width):
                    out.buckets[bucket, column] = distinct[entry * width + column]
                bucket += 1
            first_entry = end_entry
            row += 1


@kernel
def measure_letters_of_rows(
    words: letters.Spellings,
    frontier: Frontier,
    places: Ints,
    guesses: Ints,
    counts: letters.Counts,
    out: Floats,
) -> None:
    """Write the letter features of each guess in its position. `places` come in runs."""
    features = counts.candidate_features[0]
    candidates = frontier.members[:0]
    for row in range(len(guesses)):
        if row == 0 or places[row] != places[row - 1]:
            for word in candidates:
                counts.is_candidate[word] = False
            at = frontier.positions[places[row]]
            candidates = frontier.members[at["start"] : at["candidates_end"]]
            letters.count_letters(words, candidates, counts)
        letters.measure_word(words, guesses[row], len(candidates), counts, features)
        for feature in range(letters.FEATURES):
            out[feature, row] = features[feature]
