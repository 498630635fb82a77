"""The solvers that look ahead: `search` for the fewest turns, and `safe` for the fewest losses."""

import numpy as np

from evolve.arrays import Floats, Ints, WordIds
from evolve.engine.graph import Graph
from evolve.engine.lexicon import Lexicon
from evolve.engine.lookahead import LookAhead
from evolve.engine.playing import first_choice
from evolve.engine.policy import Policy, Ranking, one_by_one
from evolve.engine.positions import Frontier, Position
from evolve.errors import EvolveError
from evolve.games.game import Game
from evolve.games.rules import Rules

BREADTH = 12  # guesses tried in each position
MAX_BREADTH = 1000
# The most candidates whose chance of losing is quick to find. A search stops at a sure win, so it
# is slowest where those are rare, as in hard mode with weights.
_MOST_AT_RISK = 400
_MOST_IN_WEIGHTED_HARD_MODE = 150
_MOST_FOR_AN_OPENER = 3000


class SearchPolicy(Policy):
    """Searches each position to the end of the game."""

    def __init__(self, lexicon: Lexicon, breadth: int = BREADTH) -> None:
        super().__init__(lexicon)
        if not 1 <= breadth <= MAX_BREADTH:
            raise EvolveError(f"the breadth of search must be 1 to {MAX_BREADTH:,}, not {breadth}")
        self._breadth = breadth
        rules = lexicon.game.rules
        self._costs = tuple(rules.cost(guesses) for guesses in range(rules.turns + 3))
        self._latest: LookAhead | None = None

    def whereabouts(self) -> str:
        """Say which guess of which turn is being tried."""
        return self._latest.whereabouts() if self._latest else ""

    def choose(self, graph: Graph, stalled: Frontier, threads: int) -> Ints:
        """Return each position's cheapest guess."""
        search = self._search_among(stalled.candidates())
        return one_by_one(lambda position, _: search.best_guess(position), stalled, threads)

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Order the guesses that the search tries by their exact cost."""
        guesses, costs = self._search_among(position.candidates).costs_in(position)
        return Ranking(guesses[np.argsort(costs, kind="stable")], {})

    def _search_among(self, hidden: WordIds) -> LookAhead:
        self._latest = LookAhead(self.lexicon, self._breadth, self._costs, hidden)
        return self._latest


def can_find_risks(game: Game, position: Position) -> bool:
    """Say whether a position is small enough for `Risks` to be quick."""
    most = _MOST_AT_RISK
    if game.hard and game.weights:
        most = _MOST_IN_WEIGHTED_HARD_MODE
    elif position.turn == 1 and game.is_like_wordle and not game.weights:
        # On its own game, hard-safe never loses, but by some guesses that this search leaves out.
        is_its_own_game = game.lists == "original" and game.rules == Rules(hard=True)
        most = 0 if is_its_own_game else _MOST_FOR_AN_OPENER
    return len(position.candidates) <= most


class Risks:
    """The chances of losing in a position, with the best play that looking ahead finds."""

    def __init__(self, lexicon: Lexicon, position: Position) -> None:
        turns = lexicon.game.rules.turns
        costs = tuple(int(guesses > turns) for guesses in range(turns + 3))
        self._lexicon = lexicon
        self._position = position
        self._search = LookAhead(lexicon, BREADTH, costs, position.candidates)

    def after(self, guesses: WordIds) -> Floats:
        """Return the chance of losing after each of some guesses."""
        _, lost = self._search.costs_in(self._position, guesses)
        candidates = self._position.candidates
        weights = self._lexicon.word_weights
        return lost / (len(candidates) if weights is None else weights[candidates].sum())

    def safest_first(self, preferred: WordIds) -> WordIds:
        """Put the first guesses and the look-ahead's own best in order of risk, then the rest."""
        tried = preferred[:BREADTH]
        safest = self._search.best_guess(self._position)
        if safest not in tried:
            tried = np.append(tried, np.uint16(safest))
        in_order = tried[np.argsort(self.after(tried), kind="stable")]
        return np.append(in_order, preferred[~np.isin(preferred, tried)])


class SafePolicy(Policy):
    """Of the guesses that are least likely to lose, it plays the one that its champion prefers."""

    def __init__(self, champion: Policy) -> None:
        super().__init__(champion.lexicon)
        self._champion = champion
        self.opener = champion.opener
        # It commits where the champion would, but a safer guess may be any word.
        self.team = self.team._replace(commit_limits=champion.team.commit_limits)

    def choose(self, graph: Graph, stalled: Frontier, threads: int) -> Ints:
        """Return the champion's guesses, with safer ones in place of those that may lose."""
        return one_by_one(self._guess, stalled, threads)

    def _guess(self, position: Position, commit: bool) -> int:
        guess, _ = first_choice(self._champion, position, commit=commit)
        if self._may_lose(position, guess):
            return int(self.rank(position, commit).guesses[0])
        return guess

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Return the champion's ranking, with safer guesses first if its own first may lose."""
        ranking = self._champion.rank(position, commit)
        usual = int(ranking.guesses[0])
        if not self._may_lose(position, usual):
            return ranking
        guesses = Risks(self.lexicon, position).safest_first(ranking.guesses)
        return ranking if guesses[0] == usual else Ranking(guesses, {}, passed_over=usual)

    def _may_lose(self, position: Position, guess: int) -> bool:
        """No game is lost with a turn for each candidate, and the last turn leaves no choice."""
        game = self.lexicon.game
        turns_left = game.rules.turns - position.turn + 1
        if not 1 < turns_left < len(position.candidates) or not can_find_risks(game, position):
            return False
        return bool(Risks(self.lexicon, position).after(np.array([guess], np.uint16)).any())
