"""What the page says of the choices that it offers, and how it words an error."""

from evolve.agents.usercode.loaded import PLUGIN_ADVICE, REDEFINE_ADVICE
from evolve.games.game import ACCENT_ADVICE, DIGIT_ADVICE
from evolve.games.rules import CONSISTENT_ADVICE
from evolve.play.hints import LIVE_ADVICE

EXPERIMENTS = {
    "basic": "The first run: four genes evolve from poor play to a near tie with entropy.",
    "overlap": "116 genes about letters. They pass entropy as usual, but not from its best opener.",
    "classic": "The published eight genes. It is quick, and ends behind entropy.",
    "contents": "A long search, with an archive of openers, that comes close to the optimum.",
    "mastermind": "Agents learn Mastermind, in which the feedback is two counts.",
}
LISTS = {
    "original": "Wordle's 2,315 answers of 2021.",
    "nyt": "The New York Times's 2,309 answers of 2022.",
    "live": "The daily game now: any word may be the answer, but some are likelier.",
    "unused": "The answers of 2022 that the daily game has yet to use.",
    "dictionary": "Any of the 12,972 legal guesses may be the answer.",
    "mastermind-4x6": "Codes of four digits from 1 to 6.",
    "mastermind-4x7": "Codes of four digits from 1 to 7.",
    "bulls-and-cows": "Codes of four different digits.",
    "primel": "Primes of five digits.",
    "mini-nerdle": "Equations of six symbols.",
    "nerdle": "Equations of eight symbols.",
}
FAMILIES = {
    "basic": "Four genes: letters in their places, splitting, common words, and when to commit.",
    "classic": "Eight genes, which see only the letters of the words that are left.",
    "letters": "Like classic, with three more genes about letters.",
    "overlap": "Sees letter counts, and how far two letters ask the same question.",
    "partition": "Weights on how many groups a guess sorts the words into, and how large.",
    "curve": "A cost for each size of group that a guess can leave.",
    "phased": "Like curve, with its own costs for each stage of the game.",
    "clues": "Like phased, with a factor for how many greens and yellows make each group.",
    "odds": "For the live lists: it weighs how likely the words in each group are.",
    "contents": "Like curve, and it also sees the letters within each group.",
    "value": "One rule for what a group will cost, on every turn and in games of any size.",
    "formula": "A formula for what a group of words costs, which you can read.",
}
SOLVERS = {
    "safe": "Plays as the champion for the game does, unless another guess is less likely to lose.",
    "champion": "Evolved on the original answers, where it equals the proven optimum.",
    "general": "Evolved on many other word lists. It plays out 10 openers before it starts.",
    "formula": "A short evolved formula. It plays out 10 openers before it starts.",
    "live": "Evolved for the daily game: it weighs how likely each word is.",
    "hard-safe": "Evolved for hard mode, in which it never loses on the original answers.",
    "hard": "Evolved for the fewest guesses in hard mode, though it loses a few games.",
    "mastermind": "Evolved for Mastermind with six colours, and not for words.",
    "mastermind-4x7": "Evolved for Mastermind with seven colours, and not for words.",
    "mastermind-5x8": "Evolved for Mastermind with five slots and eight colours.",
    "value": "Evolved on six sizes of Mastermind at once. It plays out 4 openers before it starts.",
    "human": "Evolved to cope with the odd words that people choose, too.",
    **{
        name: f"The champion of its family. {FAMILIES[name]}"
        for name in ("classic", "letters", "overlap", "partition", "curve", "phased")
    },
    "entropy": "The usual yardstick: it plays the guess whose colours tell the most.",
    "expected-size": "Plays the guess that leaves the fewest words on average.",
    "most-parts": "Plays the guess that sorts the words into the most groups.",
    "minimax": "Plays the guess whose worst outcome leaves the fewest words.",
    "frequency": "Opens with SOARE, then plays the most common word that fits.",
    "random": "Plays a random answer that fits.",
    "random-legal": "Plays a random word that fits, not knowing the answer list.",
    "random-finalist": "Plays a random one of the 40 most promising guesses.",
    "search": "Tries promising guesses to the end of every game. The strongest, and the slowest.",
}
OF_A_RUN = "The champion of one of your runs."

# Advice in the terminal's words, and what to say on a page that has no such flag or key.
_ADVICE = {
    ACCENT_ADVICE: "",
    DIGIT_ADVICE: "",
    LIVE_ADVICE: "set Game to live",
    CONSISTENT_ADVICE: "turn Hard mode off",
    PLUGIN_ADVICE: "to play it, use a terminal",
    REDEFINE_ADVICE: "play it there",
}


def for_the_page(message: object) -> str:
    """Return an error or a notice with advice that a user of the page can follow."""
    text = str(message)
    for in_a_terminal, on_the_page in _ADVICE.items():
        text = text.replace(in_a_terminal, on_the_page)
    return encodable(text)


def encodable(text: str) -> str:
    r"""Spell out the bytes of a path that is not UTF-8, as in caf\xe9, since JSON has none."""
    return text.encode(errors="surrogateescape").decode(errors="backslashreplace")
