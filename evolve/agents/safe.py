"""Playing as a champion does, unless looking ahead finds a guess that is less likely to lose."""

import numpy as np

from evolve.arrays import Bools, Ints, WordIds
from evolve.engine.policies.lookahead import BREADTH, Risks, can_find_risks
from evolve.engine.policy import Policy, Ranking
from evolve.engine.positions import Frontier, Position


class SafePolicy(Policy):
    """Of the guesses that are least likely to lose, it plays the one that its champion prefers."""

    def __init__(self, champion: Policy) -> None:
        super().__init__(champion.lexicon, 1)
        self._champion = champion
        self.opener = champion.opener

    def commits(self, frontier: Frontier) -> Bools | bool:
        """Say where the champion would play only a candidate. A safer guess may be any word."""
        return self._champion.commits(frontier)

    def choose(self, frontier: Frontier, commit: Bools) -> Ints:
        """Return the champion's guesses, with safer ones in place of those that may lose."""
        guesses = self._champion.choose(frontier, commit)
        positions = dict(enumerate(frontier.unpack(frontier.visited())))
        to_check = {visit: at for visit, at in positions.items() if self._looks_ahead_in(at)}
        if not to_check:
            return guesses
        risks = Risks(self.lexicon, list(to_check.values()))
        for visit, position in to_check.items():
            (risk,) = risks.after(position, guesses[visit : visit + 1].astype(np.uint16))
            if risk:
                preferred = self._champion.rank(position, bool(commit[visit])).guesses
                guesses[visit] = _safest_first(preferred, position, risks)[0]
        return guesses

    def rank(self, position: Position, commit: bool) -> Ranking:
        """Return the champion's ranking, with safer guesses first if its own first may lose."""
        ranking = self._champion.rank(position, commit)
        if not self._looks_ahead_in(position):
            return ranking
        risks = Risks(self.lexicon, [position])
        if not risks.after(position, ranking.guesses[:1]).any():
            return ranking
        guesses = _safest_first(ranking.guesses, position, risks)
        if guesses[0] == ranking.guesses[0]:
            return ranking
        return Ranking(guesses, {}, passed_over=int(ranking.guesses[0]))

    def _looks_ahead_in(self, position: Position) -> bool:
        """No game is lost with a turn for each candidate, and the last turn leaves no choice."""
        game = self.lexicon.game
        turns_left = game.rules.turns - position.turn + 1
        return 1 < turns_left < len(position.candidates) and can_find_risks(game, position)


def _safest_first(preferred: WordIds, position: Position, risks: Risks) -> WordIds:
    """Put the champion's first guesses and the look-ahead's own in order of risk, then the rest."""
    tried = preferred[:BREADTH]
    safest = risks.safest(position)
    if safest not in tried:
        tried = np.append(tried, np.uint16(safest))
    in_order = tried[np.argsort(risks.after(position, tried), kind="stable")]
    return np.append(in_order, preferred[~np.isin(preferred, tried)])
