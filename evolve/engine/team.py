"""A team of agents as the walk reads it, and how each of them chooses from a position's table."""

from typing import Any, NamedTuple

import numpy as np

from evolve.arrays import Floats, Ints, Unsigned
from evolve.engine.compiling import inner
from evolve.engine.feedback import Words
from evolve.engine.graph import MISSING, Graph, find
from evolve.engine.positions import At, table_key
from evolve.engine.tables import best_option

NO_OPENER = -1


class Team(NamedTuple):
    """Turns are counted from 0 here. A *phase* is some turns on which the weights are the same."""

    opener: int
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
def decide(
    words: Words,
    team: Team,
    graph: Graph,
    at: At,
    agents: Ints,
    choices: Ints,
    weights: Floats,
    scores: Floats,
) -> None:
    """Write each visitor's guess or, where it has to wait, a number below 0 for `note_needs`."""
    turn = np.uint8(at["turn"] - 1)
    phase = np.uint8(team.phases[turn])
    size = at["candidates_end"] - at["start"]
    looked_up = 0  # the last table, which most visitors share
    table = MISSING
    for visit in range(np.uint32(at["first_visit"]), np.uint32(at["end_visit"])):
        agent = np.uint32(agents[visit])
        signs = team.signs[phase, agent]
        commit = commits(words, team, at, agent)
        waiting = ~(2 * signs + commit)
        if waiting != looked_up and len(weights):
            looked_up = waiting
            table = find(graph, table_key(at, team.salts[turn, signs], commit))
        if turn == 0 and team.opener != NO_OPENER:
            choices[visit] = team.opener
        elif table:
            own = weights_among(team.knots, team.weights[phase, agent], size, weights)
            choices[visit] = best_option(graph, table, own, scores)
        else:
            choices[visit] = waiting


@inner
def note_needs(team: Team, at: At, waiting: int) -> None:
    """Write in a position which table its visitors are waiting for."""
    at["signs"], at["commit"] = divmod(~waiting, 2)
    at["salt"] = team.salts[at["turn"] - 1, at["signs"]]
