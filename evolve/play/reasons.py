"""Why a solver plays its first guess and not its second, in a player's words."""

from collections import defaultdict

from evolve.agents.at_random import RandomPolicy
from evolve.agents.genomes.aspects import aspect_of, stem_of
from evolve.agents.looking_ahead import SearchPolicy
from evolve.engine.policy import Policy, Ranking
from evolve.engine.positions import Position

# Where having less of the feature is plainly the advantage.
_WITH_LESS = {"twins": "it breaks up more look-alikes, words that differ in one letter"}
_TIE = 1e-13  # of the terms' size: what summing in floating point may leave of an exact tie


def reason(policy: Policy, position: Position, ranking: Ranking) -> str | None:
    """Explain the first guess of a ranking by what really chose it, if that is known."""
    game = policy.lexicon.game
    words = [game.script.capitals(word) for word in policy.lexicon.words(ranking.guesses[:2])]
    if position.turn == 1 and policy.opener is not None:
        return f"{words[0]} is its fixed opener."
    if len(position.candidates) == 1 or not policy.obeys_forced_moves:
        return None
    if isinstance(policy, RandomPolicy):
        return f"{words[0]} was drawn at random."
    if len(position.candidates) == 2 or position.turn == game.rules.turns:
        return f"With so few words or turns left, it plays {words[0]}, which could be the answer."
    if isinstance(policy, SearchPolicy):
        return f"Of the guesses that it tried to the end, none takes fewer turns than {words[0]}."
    if ranking.passed_over is not None:
        usual = game.script.capitals(game.guesses[ranking.passed_over])
        return f"{words[0]} is less likely to lose than {usual}, which would be the usual choice."
    if len(words) < 2 or not ranking.terms:
        return None
    return _lead(words[0], words[1], ranking)


def _lead(first: str, second: str, ranking: Ranking) -> str:
    """Name the aspect that gives most of one guess's lead over another."""
    terms = ranking.terms
    amounts = ranking.amounts
    if any(len(values) == 1 for values in terms.values()):  # the only finalist
        return f"{first} could be the answer, and would tell all the other words apart."
    leads: dict[str, float] = defaultdict(float)
    for name, values in terms.items():
        leads[stem_of(name)] += values[0] - values[1]
    size = sum(abs(values[0]) for values in terms.values())
    if sum(leads.values()) <= _TIE * size:
        return f"{first} and {second} score the same, so either will do."
    name = max(leads, key=leads.__getitem__)
    if name in _WITH_LESS and name in amounts and amounts[name][0] < amounts[name][1]:
        return f"{first} is ahead of {second} mainly because {_WITH_LESS[name]}."
    return f"{first} is ahead of {second} mainly on {aspect_of(name)}."
