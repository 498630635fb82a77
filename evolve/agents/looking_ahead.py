"""Any agent looking ahead: for the fewest turns or, as `safe`, for the fewest losses."""

from collections.abc import Callable

import numpy as np

from evolve.arrays import Bools, Floats, Ints, WordIds
from evolve.engine.contenders import SplitPolicy
from evolve.engine.graph import Graph
from evolve.engine.lexicon import Lexicon
from evolve.engine.lookahead import LookAhead
from evolve.engine.moves import Moves
from evolve.engine.playing import first_choices
from evolve.engine.policy import DescribingPolicy, Policy, Ranking
from evolve.engine.positions import Frontier, Position
from evolve.engine.team import NO_OPENER
from evolve.errors import EvolveError
from evolve.games.game import Game
from evolve.games.openers import MAX_BREADTH, checked_opener, forced_word, openers_tried
from evolve.games.rules import Rules
from evolve.processes import available_threads

BREADTH = 12  # guesses that `search` and `safe` try in each position
# The most candidates whose chance of losing is quick to find. A search stops at a sure win, so it
# is slowest where those are rare, as in hard mode with weights.
_MOST_AT_RISK = 400
_MOST_IN_WEIGHTED_HARD_MODE = 150
_MOST_FOR_AN_OPENER = 3000


class GuidedPolicy(Policy):
    """Improves on the choices of a `guide`, whose opener it keeps if that is fixed."""

    def __init__(self, guide: DescribingPolicy, breadth: int) -> None:
        super().__init__(guide.lexicon, guide.agents, guide.probe_pool)
        self.guide = guide
        self.breadth = breadth
        self.thread_safe = guide.thread_safe
        self.openers_tried = guide.openers_tried
        self.loss_cost = guide.loss_cost
        self.team = self.team._replace(openers=guide.team.openers)

    @property
    def alone(self) -> Policy:
        """The guide."""
        return self.guide


class LookingPolicy(GuidedPolicy):
    """Plays whichever of the guesses that it tries takes the fewest turns."""

    def __init__(self, guide: DescribingPolicy, breadth: int) -> None:
        super().__init__(guide, breadth)
        least = self.lexicon.game.rules.turns + 1  # which the look-ahead's floors rely on
        if self.loss_cost < least:
            raise EvolveError(
                f"loss_penalty = {self.loss_cost:g}: to look ahead, it must be at least {least}"
            )
        self._search = LookAhead(guide, breadth, _costs(self.lexicon, float, guide.loss_cost))
        self._turn = 0

    @property
    def positions_opened(self) -> int:
        """How many positions it has listed the guesses of."""
        return self._search.opened

    def whereabouts(self) -> str:
        """Say how much of the latest turn is done."""
        if not self._turn:
            return super().whereabouts()
        done = f"{self._search.share_done:.0%} of the guesses for turn {self._turn}"
        return f", and has tried {done}, in {self._search.opened:,} positions"

    def choose(self, graph: Graph, stalled: Frontier, threads: int) -> Ints:
        """Return each visit's cheapest guess."""
        return self._search.cheapest(*self._moves_in(stalled, threads), threads)

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Order the guesses that it tries by their cost. The guide's others follow."""
        others = self.guide.rank(position, commit).guesses
        if position.turn == 1 and self.opener is not None:
            return Ranking(others, {})
        frontier, moves = self._moves_in(Frontier.at(position, commit=commit), 1)
        costs = self._search.costs_of(frontier, moves, available_threads())
        tried = moves.guesses[np.argsort(costs, kind="stable")]
        return Ranking(np.append(tried, others[~np.isin(others, tried)]), {})

    def _moves_in(self, visited: Frontier, threads: int) -> tuple[Frontier, Moves]:
        frontier = self._search.prepared(visited)
        self._turn = int(frontier.positions["turn"][0])
        return frontier, self._search.moves_in(frontier, threads)


def as_played(
    policy: Policy,
    opener: str | None,
    breadth: int,
    loss_penalty: float | None,
    guided: type[GuidedPolicy] = LookingPolicy,
) -> Policy:
    """Return a team that opens as it is told, and tries so many guesses in each position."""
    game = policy.lexicon.game
    if not 1 <= breadth <= MAX_BREADTH:
        raise EvolveError(f"looking ahead takes 1 to {MAX_BREADTH:,} guesses, not {breadth}")
    if opener is not None:
        word = forced_word(checked_opener(game, opener))
        policy.team.openers[:] = NO_OPENER if word is None else game.index[word]
        policy.openers_tried = openers_tried(opener)
    if breadth == 1 and policy.openers_tried <= 1:
        policy.openers_tried = 0  # the best of one is its own choice
        return policy
    if not isinstance(policy, DescribingPolicy):
        raise EvolveError(
            "a function, a tree or a random solver has no next best guesses, so it cannot look "
            "ahead or play out its openers"
        )
    if loss_penalty is not None:
        policy.loss_cost = game.rules.checked_penalty(loss_penalty)
    return guided(policy, breadth) if breadth > 1 else policy


def _costs(lexicon: Lexicon, of_a_win: Callable[[int], float], of_a_loss: float) -> list[float]:
    turns = lexicon.game.rules.turns
    return [*map(of_a_win, range(turns + 1)), of_a_loss, of_a_loss, of_a_loss]


def can_find_risks(game: Game, turn: int, sizes: Ints | int) -> Bools | bool:
    """Say whether positions of so many candidates are small enough for `Risks` to be quick."""
    most = _MOST_AT_RISK
    if game.hard and game.weights:
        most = _MOST_IN_WEIGHTED_HARD_MODE
    elif turn == 1 and game.is_like_wordle and not game.weights:
        # On its own game, hard-safe never loses, but by some guesses that this search leaves out.
        is_its_own_game = game.lists == "original" and game.rules == Rules(hard=True)
        most = 0 if is_its_own_game else _MOST_FOR_AN_OPENER
    return sizes <= most


class Risks(LookAhead):
    """The chances of losing, with the best play that looking ahead finds."""

    def __init__(self, lexicon: Lexicon, breadth: int = BREADTH) -> None:
        super().__init__(SplitPolicy(lexicon), breadth, _costs(lexicon, lambda _: 0, 1))
        self._word_weights = lexicon.word_weights

    def after(self, position: Position, guesses: WordIds) -> Floats:
        """Return the chance of losing after each of some guesses."""
        moves = Moves(np.zeros(len(guesses), np.int64), guesses)
        lost = self.costs_of(self.prepared(Frontier.at(position)), moves, available_threads())
        weights = self._word_weights
        candidates = position.candidates
        return lost / (len(candidates) if weights is None else weights[candidates].sum())


class SafePolicy(GuidedPolicy):
    """Of the guesses that are least likely to lose, it plays the one that its guide prefers."""

    def __init__(self, guide: DescribingPolicy, breadth: int) -> None:
        super().__init__(guide, breadth)
        self._risks = Risks(guide.lexicon, breadth)
        # It commits where the guide would, but a safer guess may be any word.
        self.team = self.team._replace(commit_limits=guide.team.commit_limits)

    def choose(self, graph: Graph, stalled: Frontier, threads: int) -> Ints:
        """Return the guide's guesses, with safer ones in place of those that may lose."""
        visits = stalled.one_visit_each()
        guesses, _ = first_choices(self.guide, visits, threads)
        for place in self._those_that_may_lose(stalled, guesses, threads):
            alone = visits.part(slice(place, place + 1))
            (position,) = alone.unpack()
            guesses[place] = self.rank(position, bool(alone.positions["commit"][0])).guesses[0]
        return guesses

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Return the guide's ranking, with safer guesses first if its own first may lose."""
        ranking = self.guide.rank(position, commit)
        preferred = ranking.guesses
        threads = available_threads()
        if not len(self._those_that_may_lose(Frontier.at(position), preferred[:1], threads)):
            return ranking
        frontier = self._risks.prepared(Frontier.at(position))
        moves = self._risks.moves_in(frontier, threads)
        (safest,) = self._risks.cheapest(frontier, moves, threads)
        tried = preferred[: self.breadth]
        if safest not in tried:
            tried = np.append(tried, np.uint16(safest))
        tried = tried[np.argsort(self._risks.after(position, tried), kind="stable")]
        if tried[0] == preferred[0]:
            return ranking
        guesses = np.append(tried, preferred[~np.isin(preferred, tried)])
        return Ranking(guesses, {}, passed_over=int(preferred[0]))

    def _those_that_may_lose(
        self, visited: Frontier, guesses: Ints | WordIds, threads: int
    ) -> Ints:
        """No game is lost with a turn for each candidate, and the last turn leaves no choice."""
        game = self.lexicon.game
        frontier = self._risks.prepared(visited)
        turn = int(frontier.positions["turn"][0])
        turns_left = game.rules.turns - turn + 1
        sizes = frontier.sizes()
        is_open = (turns_left > 1) & (sizes > turns_left) & can_find_risks(game, turn, sizes)
        places = np.flatnonzero(is_open)
        moves = Moves(places, guesses[places].astype(np.uint16))
        return places[self._risks.costs_of(frontier, moves, threads) > 0]
