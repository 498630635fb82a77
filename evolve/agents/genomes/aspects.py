"""What each built-in feature looks at in a guess, in a player's words."""

import re

from evolve.agents.genomes.genes import Gene

_SIZES = "the sizes of the groups of words that it could leave"
CLUES = "how many greens and yellows make each group of words that it could leave"
_WINNING = "whether it could be the answer"
# What each term looks at. A weight may have either sign, so no direction is claimed.
_ASPECTS = {
    **dict.fromkeys(("bucket_sizes", "rise_to", "squares", "sum_of_squares"), _SIZES),
    **dict.fromkeys(("win_bonus", "win_chance", "answer_bias"), _WINNING),
    "entropy": "the information that its feedback would give",
    **dict.fromkeys(("buckets", "share_of_buckets"), "how many groups it sorts the words into"),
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
        "whether its letters tend to come together in the words",
    ),
    "late_answer_bias": _WINNING,
    "formula": "what its formula makes of the groups of words that it could leave",
    "best_member": "how well one word could split each group of three or more that it leaves",
    **dict.fromkeys(
        ("slot_spread", "slot_variety", "root_slot_variety"),
        "how much the words that it could leave together differ, slot by slot",
    ),
    **dict.fromkeys(
        ("letter_spread", "letter_variety"),
        "how varied the letters are in the words that it could leave together",
    ),
    **dict.fromkeys(("greens", "yellows"), CLUES),
    "split_score": "how many groups it sorts the words into, and how even they are",
    "twins": "which look-alikes, words that differ in one letter, it leaves together",
}
_COMMITTING = {
    "commit_threshold": "with how few words left it guesses only one of those",
    "commit_turn": "from which turn it guesses only a word that is left",
}
_ONE_OF_A_CURVE = re.compile(r"(rise_to|beyond)_\w+|(\w+)_at_(?:\d+|all)")


def stem_of(feature: str) -> str:
    """Return one name for all the points of a curve: `twins` for `twins_at_3`."""
    point = _ONE_OF_A_CURVE.fullmatch(feature)
    if not point:
        return feature
    return point.group(1) or point.group(2)


def aspect_of(feature: str) -> str:
    """Return what a feature looks at. One of the user's is described by its name."""
    stem = stem_of(feature)
    return _ASPECTS.get(stem, f"its {stem.replace('_', ' ')}")


def aspect_of_gene(gene: Gene) -> str | None:
    """Return what a gene looks at, unless it only says when to commit."""
    if gene.feature:
        return aspect_of(gene.feature)
    return gene.aspect


def meaning_of_gene(gene: Gene) -> str | None:
    """Return what a gene decides, unless it is the user's."""
    if gene.feature and stem_of(gene.feature) not in _ASPECTS:
        return None
    return aspect_of_gene(gene) or _COMMITTING.get(gene.name)
