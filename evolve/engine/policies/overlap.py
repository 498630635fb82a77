"""Agents that weigh what a guess's letters ask, and what they ask twice."""

from dataclasses import dataclass

import numpy as np

from evolve.agents.families.overlap import COLUMNS, FEATURES, SCALE, WORD
from evolve.arrays import Bools, Floats, Ints
from evolve.engine.features import questions
from evolve.engine.kernels.hashing import Fetched
from evolve.engine.kernels.overlap import choose_by_questions, write_weights
from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.linear import WEIGHT_SCALE, Team
from evolve.engine.policy import Policy, Ranking
from evolve.engine.position_cache import position_cache
from evolve.engine.positions import Frontier, Position

SIZES = ("3", "5", "10", "25", "100", "all")  # of the knots, in candidates
ANSWER_BIAS = "answer_bias"
LATE_ANSWER_BIAS = "late_answer_bias"
LATE_TURNS = 3  # the last of a game: from turn 4, in Wordle

_WEIGHTS = (*questions.NAMES, LATE_ANSWER_BIAS)


@dataclass(frozen=True)
class OverlapFeatures:
    """What a team's weights are for: each weight, and what is added to it at each size."""

    names: tuple[str, ...] = tuple(
        name for weight in _WEIGHTS for name in (weight, *(f"{weight}_at_{n}" for n in SIZES))
    )


class OverlapPolicy(Policy):
    """Plays the candidate, or the probe on a position's shortlist, with the best weighted sum."""

    def __init__(self, lexicon: Lexicon, features: OverlapFeatures, team: Team) -> None:
        super().__init__(lexicon, len(team.weights))
        self._team = team
        self._questions = questions.questions_of(lexicon, team.probe_pool)
        sizes = list(map(int, SIZES[:-1]))
        self._knots = np.array([*sizes, max(len(lexicon.answers), sizes[-1] + 1)])
        genes = team.weights[:, 0].reshape(self.agents, len(_WEIGHTS), 1 + len(SIZES))
        by_knot = genes[:, :, :1] + genes[:, :, 1:]
        largest = np.abs(by_knot).max(axis=(1, 2), keepdims=True)
        self._largest = np.where(largest == 0, 1, largest)
        whole = np.rint(by_knot / self._largest * WEIGHT_SCALE)
        self._early_weights = np.ascontiguousarray(whole[:, :FEATURES])
        self._late_weights = self._early_weights.copy()
        self._late_weights[:, _WEIGHTS.index(ANSWER_BIAS)] += whole[:, -1]
        pool = None if team.probe_pool is None else (lexicon.game.digest, team.probe_pool)
        scope = (OverlapPolicy, lexicon.game.guesses_digest, lexicon.game.language, pool)
        self._salt_with_probes = position_cache.salt((*scope, "probes"))
        self._salt_without = position_cache.salt(scope)

    def commits(self, frontier: Frontier) -> Bools:
        """Commit with few enough candidates."""
        sizes = np.repeat(frontier.candidate_counts(), frontier.visit_counts())
        return sizes <= self._team.commit_threshold[frontier.agents]

    def choose(self, frontier: Frontier, commit: Bools) -> Ints:
        """Return each visit's best guess."""
        guesses = np.empty(len(commit), np.int64)
        scores = np.empty(len(self.lexicon.everything))
        records = self._records(frontier, commit)
        weights = self._weights_on(frontier.turn)
        choose_by_questions(frontier, records, weights, self._knots, commit, scores, guesses)
        return guesses

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Score the record's guesses. Those that are not on the shortlist follow, with no score."""
        records = self._records(Frontier.at(position, 1), np.array([commit]))
        record = (records.fresh if records.is_fresh[0] else records.kept)[records.start[0] :]
        table = record[1 : 1 + COLUMNS * int(record[0])].reshape(COLUMNS, -1)
        early = self._weights_among(self._early_weights, position)
        now = self._weights_among(self._weights_on(position.turn), position)
        order = np.argsort(-(now @ table[:FEATURES]), kind="stable")
        values = table[:FEATURES, order] * (self._largest[0, 0, 0] / WEIGHT_SCALE / SCALE)
        terms = dict(zip(questions.NAMES, early[:, None] * values + 0.0, strict=True))
        terms[LATE_ANSWER_BIAS] = (now - early) @ values + 0.0  # adding zero turns -0.0 into 0.0
        pool = None if commit else self.lexicon.probe_pool(self._team.probe_pool)
        options = self.lexicon.options(position, pool)
        others = options[~np.isin(options, table[WORD])]
        return Ranking(np.append(table[WORD, order], others), terms)

    def _weights_on(self, turn: int) -> Floats:
        is_late = turn > self.lexicon.game.rules.turns - LATE_TURNS
        return self._late_weights if is_late else self._early_weights

    def _weights_among(self, weights: Floats, position: Position) -> Floats:
        first_agent = np.empty(FEATURES)
        write_weights(weights[0], self._knots, len(position.candidates), first_agent)
        return first_agent

    def _records(self, frontier: Frontier, commit: Bools) -> Fetched:
        """Finding the probes is most of the work, so it is left out where nobody would play one."""
        all_commit = np.logical_and.reduceat(commit, frontier.positions["first_visit"])
        probes = np.where(all_commit, 0, questions.shortlist_lengths(frontier.candidate_counts()))
        salts = np.where(all_commit, self._salt_without, self._salt_with_probes).astype(np.uint64)
        return position_cache.fetch(
            frontier,
            np.arange(len(probes)),
            salts,
            np.uint16,
            lambda places: questions.describe(self._questions, frontier, places, probes[places]),
        )
