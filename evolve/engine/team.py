"""A team of agents as the walk reads it, and how each of them chooses from a position's table."""

from typing import Any, NamedTuple

import numpy as np

from evolve.arrays import Floats, Ints, Unsigned
from evolve.engine.compiling import inner, kernel
from evolve.engine.feedback import Words
from evolve.engine.graph import MISSING, Graph, Hash, find
from evolve.engine.positions import At, Frontier, table_key
from evolve.engine.primitives import copy, empty
from evolve.engine.tables import MOST_ROWS, score_options, stored_at
from evolve.engine.threads import Room

NO_OPENER = -1


class Team(NamedTuple):
    """Turns are counted from 0 here. A *phase* is some turns on which the weights are the same."""

    openers: Ints  # by agent: its forced first guess, or NO_OPENER for all
    obeys_forced_moves: bool  # see `Policy`
    commit_limits: Ints  # by turn and agent: with so few candidates, it plays only a candidate
    phases: Ints  # by turn
    knots: Ints  # numbers of candidates; weights go in a straight line from each to the next
    weights: Floats  # by phase, agent, knot and column. With no columns, choices are handed in.
    signs: Ints  # by phase and agent. Agents with one number here share their tables.
    salts: Unsigned  # of those tables, by turn and that number


@inner
def is_forced(words: Words, at: At) -> bool:
    """Say whether nothing but a heaviest candidate could be right."""
    return bool(at["candidates_end"] - at["start"] <= 2 or at["turn"] == words.turns)


@inner
def commits(words: Words, team: Team, at: At, agent: Any) -> bool:
    """Say whether an agent will play only a candidate."""
    limit = team.commit_limits[np.uint8(at["turn"] - 1), np.uint32(agent)]
    return bool(at["commit"] or is_forced(words, at) or at["candidates_end"] - at["start"] <= limit)


@inner
def weights_among(knots: Ints, by_knot: Floats, size: int, out: Floats) -> Floats:
    """Return one agent's weights in a position of that size."""
    if size <= knots[0] or len(knots) == 1:
        return by_knot[0]  # type: ignore[no-any-return]
    knot = 0
    while knot < len(knots) - 2 and size > knots[knot + 1]:
        knot += 1
    along = min((size - knots[knot]) / (knots[knot + 1] - knots[knot]), 1.0)
    for column in range(len(out)):
        rise = by_knot[knot + 1, column] - by_knot[knot, column]
        out[column] = np.rint(by_knot[knot, column] + rise * along)
    return out


@inner
def write_needs(words: Words, team: Team, at: At, agents: Ints, choices: Ints) -> None:
    """Write each visit's forced opener, or else a number below 0 for the table that it needs."""
    signs = team.signs[np.uint8(team.phases[np.uint8(at["turn"] - 1)])]
    is_opener = at["turn"] == 1 and team.openers[0] != NO_OPENER
    for visit in range(np.uint32(at["first_visit"]), np.uint32(at["end_visit"])):
        agent = np.uint32(agents[visit])
        need = ~(2 * signs[agent] + commits(words, team, at, agent))
        choices[visit] = team.openers[agent] if is_opener else need


@inner
def read_need(team: Team, at: At, need: int) -> tuple[int, bool, Hash]:
    """Return what that number stands for: a row of signs, whether to commit, and a salt."""
    return ~need >> 1, ~need & 1 == 1, team.salts[np.uint8(at["turn"] - 1), np.uint32(~need >> 1)]


@inner
def choose_from_table(
    team: Team, graph: Graph, at: At, agents: Ints, choices: Ints, weights: Floats, scores: Floats
) -> bool:
    """Write the guesses of some agents with one need, and say whether their table was there."""
    _, commit, salt = read_need(team, at, choices[0])
    record = find(graph, table_key(at, salt, commit)) if len(weights) else MISSING
    if not record:
        return False
    table = stored_at(graph, record)
    by_agent = team.weights[np.uint8(team.phases[np.uint8(at["turn"] - 1)])]
    size = at["candidates_end"] - at["start"]
    option = 0
    for visit in range(len(agents)):
        if len(table.guesses) > 1:
            own = weights_among(team.knots, by_agent[np.uint32(agents[visit])], size, weights)
            option = score_options(table, own, scores)
        choices[visit] = table.guesses[np.uint32(option)]
    return True


@kernel
def score_visits(
    team: Team, graph: Graph, frontier: Frontier, records: Ints, out: Floats, room: Room
) -> None:
    """Write, end to end, what each position's one visitor makes of the options in its record."""
    weights = empty(room, team.weights.shape[3], np.float64)
    scores = empty(room, 2 * MOST_ROWS, np.float64)
    start = 0
    for place, at in enumerate(frontier.positions):
        if records[place]:
            table = stored_at(graph, records[place])
            by_knot = team.weights[team.phases[at["turn"] - 1], frontier.agents[at["first_visit"]]]
            size = at["candidates_end"] - at["start"]
            score_options(table, weights_among(team.knots, by_knot, size, weights), scores)
            copy(scores[: len(table.guesses)], out[start:])
            start += len(table.guesses)
