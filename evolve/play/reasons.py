"""Why a solver prefers its first guess to its second, in a player's words."""

from collections.abc import Mapping

from evolve.arrays import Floats

# What each term looks at. A weight's sign changes with a bucket's size, so no direction is claimed.
_ASPECTS = {
    "bucket_sizes": "the sizes of the groups of words that it could leave",
    "win_bonus": "whether it could be the answer",
    "slot_spread": "how much the words that it could leave together differ, slot by slot",
    "letter_spread": "how varied the letters are in the words that it could leave together",
    "best_member": "how well one word could split each group of three or more that it leaves",
    "twins": "which look-alikes, words that differ in one letter, it leaves together",
}
# Where having less of the feature is plainly the advantage.
_WITH_LESS = {"twins": "it breaks up more look-alikes, words that differ in one letter"}


def reason(
    words: list[str], terms: Mapping[str, Floats], amounts: Mapping[str, Floats]
) -> str | None:
    """Explain the lead of words[0] over words[1] by the term that gives most of it.

    `amounts` says how much of each term's feature a guess has, whatever its weight.
    """
    if len(words) < 2 or not amounts:
        return None
    first, second = words[:2]
    if any(len(values) == 1 for values in terms.values()):  # the only finalist
        return f"{first} could be the answer, and would tell all the other words apart."
    leads = {name: values[0] - values[1] for name, values in terms.items()}
    if sum(leads.values()) <= 1e-12:
        return f"{first} and {second} score the same, so either will do."
    name = max(leads, key=leads.__getitem__)
    if name in _WITH_LESS and amounts[name][0] < amounts[name][1]:
        return f"{first} is ahead of {second} mainly because {_WITH_LESS[name]}."
    aspect = _ASPECTS.get(name, f"the {name.replace('_', ' ')} of the groups that it leaves")
    return f"{first} is ahead of {second} mainly on {aspect}."
