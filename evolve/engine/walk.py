"""What a walk is asked for: a team's outcomes, each agent's games, or advice in one position.

All three get their guesses from `Walker.decide`, so they cannot disagree.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evolve.arrays import Floats, Ints, Unsigned, WordIds
from evolve.engine.kernels.splitting import CERTAINTY, NOT_A_TARGET
from evolve.engine.policy import Policy, Ranking
from evolve.engine.positions import Frontier, Position
from evolve.engine.walker import Walker
from evolve.games.targets import Targets
from evolve.processes import available_threads
from evolve.progress import still_working

_MOST_TREE_THREADS = 4  # a single tree is mostly Python beyond that
_NOT_PLAYED = -1


class Tree(NamedTuple):
    """One agent's game against each target."""

    paths: list[list[int]]  # the guesses in order, then the target if the game was lost
    chances: Floats  # that the lazy boss, if there is one, ends on each


class Tally(NamedTuple):
    """How a team's games went. A game counts for its target's amount."""

    outcomes: Floats  # by agent and group of targets: the wins on each turn, then the losses
    probes: Floats  # by agent and group: the guesses that were not candidates
    openers: Ints
    # If wanted, by agent and listed target: the turn of the win less 1, or the turns for a loss.
    endings: Unsigned | None


def count_outcomes(
    policy: Policy,
    groups: Sequence[Targets],
    *,
    boss: float | None = None,
    threads: int = 1,
    endings: bool = False,
) -> Tally:
    """Play every agent against every group of targets.

    A `boss` hides among the first group, where a word counts for its chance of being the last.
    """
    lexicon = policy.lexicon
    ids = [lexicon.ids(group.words) for group in groups]
    amounts = np.zeros(len(lexicon.everything), np.int64)
    column = np.full(len(lexicon.everything), NOT_A_TARGET)
    for place, group in enumerate(groups):
        column[lexicon.ids(group.listed) if endings else ids[place]] = place
        amounts[ids[place]] = group.amounts

    boss_words = None if boss is None else ids[0]
    walker = Walker(
        policy,
        column,
        len(groups),
        amounts=amounts,
        boss=boss,
        boss_words=boss_words,
        notes_endings=endings,
    )
    tally, openers = walker.run(walker.root(), threads)
    cells = tally.astype(np.float64)
    if boss is not None:
        cells[:, 0] /= CERTAINTY
    of_listed = None
    if endings:
        listed = lexicon.ids(word for group in groups for word in group.listed)
        of_listed = walker.endings[listed].T
    return Tally(cells[:, :, :-1], probes=cells[:, :, -1], openers=openers, endings=of_listed)


def grow_trees(
    policy: Policy,
    targets: WordIds,
    *,
    boss: float | None = None,
    start: Position | None = None,
    threads: int | None = None,
) -> list[Tree]:
    """Play each agent against `targets`, from the root or from `start`."""
    lexicon = policy.lexicon
    policy = policy.starting_at(start or Position(1, lexicon.answers), targets)
    column = np.full(len(lexicon.everything), NOT_A_TARGET)
    column[targets] = np.arange(len(targets))
    walker = Walker(policy, column, len(targets), boss=boss, boss_words=targets)
    root = walker.root() if start is None else Frontier.at(start, policy.agents)
    # By agent, target and turn. NOT_A_TARGET is -1, so a spare last row takes all other words.
    played = np.full((policy.agents, len(targets) + 1, lexicon.game.rules.turns), _NOT_PLAYED)

    def record(frontier: Frontier, guesses: Ints) -> None:
        spans = frontier.positions[["start", "end"]][frontier.visited()].tolist()
        for (first, end), agent, guess in zip(spans, frontier.agents, guesses, strict=True):
            played[agent, column[frontier.members[first:end]], frontier.turn - 1] = guess

    def describe() -> str:
        guesses = np.count_nonzero(played[0, :-1] != _NOT_PLAYED)
        if not guesses:
            return f"the solver has yet to play its first guess{policy.whereabouts()}"
        games = "1 game" if len(targets) == 1 else f"{len(targets):,} games"
        return f"the solver has played {guesses:,} guesses in {games}{policy.whereabouts()}"

    threads = min(threads or available_threads(), _MOST_TREE_THREADS)
    with still_working(describe):
        tally, _ = walker.run(root, threads, record)

    trees = []
    for games, chances in zip(played.tolist(), tally.sum(axis=2) / CERTAINTY, strict=True):
        paths = list(map(_path, games, targets.tolist()))
        trees.append(Tree(paths, chances))
    return trees


def _path(played: list[int], target: int) -> list[int]:
    """The walk settles a last candidate without playing it, so add that here."""
    path = [guess for guess in played if guess != _NOT_PLAYED]
    return path if path[-1] == target else [*path, target]


def advise(policy: Policy, position: Position) -> Ranking:
    """Rank the guesses that a team of one would consider, with the one it plays first."""
    no_targets = position.candidates[:0]
    policy = policy.starting_at(position, no_targets)
    walker = Walker(policy, column=np.zeros(0, np.int64), columns=0)
    with still_working(lambda: f"the solver is still choosing{policy.whereabouts()}"):
        guesses, commit = walker.decide(Frontier.at(position, 1))
        ranking = policy.rank(position, bool(commit[0]))
    chosen = guesses[0]
    if ranking.guesses[0] == chosen:
        return ranking
    # A rule chose, and not the scores, so they would explain nothing.
    others = ranking.guesses[ranking.guesses != chosen]
    return Ranking(np.insert(others, 0, chosen), {})
