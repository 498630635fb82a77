"""Why a solver prefers its first guess to its second, in a player's words."""

from collections.abc import Mapping

from evolve.arrays import Floats
from evolve.wordle.words import capitals

# What it means to be ahead on each term of a score: if more of the term is good, and if less is.
_ADVANTAGES = {
    "bucket_sizes": (
        "of the sizes of the groups that it leaves",
        "it leaves smaller groups of words",
    ),
    "win_bonus": ("it could be the answer", "it is a probe"),
    "slot_spread": (
        "the words that it leaves together differ more, slot by slot",
        "the words that it leaves together agree in more slots",
    ),
    "letter_spread": (
        "the words that it leaves together have more varied letters",
        "the words that it leaves together share more letters",
    ),
    "best_member": (
        "its groups hold a word that is well placed to split the rest",
        "no word stands out in its groups",
    ),
    "twins": (
        "it keeps look-alikes together, for one probe to sort out",
        "it breaks up look-alikes that differ in just one letter",
    ),
}


def reason(
    words: list[str], terms: Mapping[str, Floats], amounts: Mapping[str, Floats]
) -> str | None:
    """Explain the lead of words[0] over words[1] by the term that gives most of it.

    `amounts` says how much of each term's feature a guess has, whatever its weight.
    """
    if len(words) < 2 or not amounts:
        return None
    first, second = map(capitals, words[:2])
    if any(len(values) == 1 for values in terms.values()):  # the only finalist
        return f"{first} could be the answer, and would tell all the other words apart."
    leads = {name: values[0] - values[1] for name, values in terms.items()}
    if sum(leads.values()) <= 1e-12:
        return f"{first} and {second} score the same."
    name = max(leads, key=leads.__getitem__)
    has_less = bool(amounts[name][0] < amounts[name][1])
    own = (f"of its groups' {name.replace('_', ' ')}",) * 2
    return f"{first} is ahead of {second} mainly because {_ADVANTAGES.get(name, own)[has_less]}."
