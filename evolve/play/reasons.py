"""Why a solver plays its first guess and not its second, in a player's words."""

import re
from collections import defaultdict

from evolve.engine.frontier import Position
from evolve.engine.policies.base import Policy, Ranking
from evolve.engine.policies.lookahead import LookaheadPolicy
from evolve.engine.policies.random_guess import RandomFinalistPolicy, RandomPolicy

_SIZES = "the sizes of the groups of words that it could leave"
_WINNING = "whether it could be the answer"
# What each term looks at. A weight may have either sign, so no direction is claimed.
_ASPECTS = {
    **dict.fromkeys(("bucket_sizes", "rise_to", "squares", "sum_of_squares"), _SIZES),
    **dict.fromkeys(("win_bonus", "win_chance", "answer_bias"), _WINNING),
    "entropy": "the information that its colours would give",
    "buckets": "how many groups it sorts the words into",
    "singletons": "how many words it would leave on their own",
    "pairs": "how many words it would leave in pairs",
    "largest_bucket": "the size of the largest group that it could leave",
    "beyond": "how likely the best words are in the groups that it could leave",
    "common_word_bias": "how common a word it is",
    "positional_frequency": "how many of the words have its letters in the same places",
    "letter_frequency": "how many of the words have its letters",
    "unique_letters": "how many different letters it has",
    "split_seeking": "how evenly its letters split the words",
    "slot_split_seeking": "how evenly its letters, in their places, split the words",
    "second_copy_split_seeking": "how evenly a doubled letter splits the words",
    **dict.fromkeys(("rare_splits", "slot_rare_splits"), "how many of its letters split the words"),
    **dict.fromkeys(
        (
            "new_splits",
            "new_slot_splits",
            "new_rare_splits",
            "new_slot_rare_splits",
            "new_questions",
        ),
        "how much each of its letters tells that its other letters do not",
    ),
    **dict.fromkeys(
        ("letter_overlap", "slot_overlap", "same_letter_overlap", "empty_cells"),
        "how far its letters ask the same question twice",
    ),
    "late_answer_bias": _WINNING,
    "formula": "what its formula makes of the groups of words that it could leave",
    "slot_spread": "how much the words that it could leave together differ, slot by slot",
    "letter_spread": "how varied the letters are in the words that it could leave together",
    "best_member": "how well one word could split each group of three or more that it leaves",
    "twins": "which look-alikes, words that differ in one letter, it leaves together",
}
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
    if isinstance(policy, RandomPolicy | RandomFinalistPolicy):
        return f"{words[0]} was drawn at random."
    if len(position.candidates) == 2 or position.turn == game.rules.turns:
        return f"With so few words or turns left, it plays {words[0]}, which could be the answer."
    if isinstance(policy, LookaheadPolicy):
        return f"Of the guesses that it tried to the end, none takes fewer turns than {words[0]}."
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
        stem = re.sub(r"^(rise_to|beyond)_\w+", r"\1", name)  # a curve's genes count as one
        leads[stem] += values[0] - values[1]
    size = sum(abs(values[0]) for values in terms.values())
    if sum(leads.values()) <= _TIE * size:
        return f"{first} and {second} score the same, so either will do."
    name = max(leads, key=leads.__getitem__)
    if name in _WITH_LESS and name in amounts and amounts[name][0] < amounts[name][1]:
        return f"{first} is ahead of {second} mainly because {_WITH_LESS[name]}."
    aspect = _ASPECTS.get(name, f"its {name.replace('_', ' ')}")
    return f"{first} is ahead of {second} mainly on {aspect}."
