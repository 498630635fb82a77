"""Wordle played the slow and obvious way: one game at a time, on strings and exact fractions.

It shares no code with the engine. From the package it takes only the word frequencies, and a
game's lists and rules.
"""

import math
from collections import Counter, defaultdict
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import cache, partial, reduce
from itertools import combinations, pairwise
from operator import add, itemgetter

from evolve.games.frequency import commonness
from evolve.games.rules import WORDLE

FIXED_POINT = 2**24
KNOTS = [1, 2, 3, 4, 6, 10, 20, 50, 150]
PHASES = {  # by turn; the last goes on to the end of the game
    "partition": ["opener", "later"],
    "curve": ["opener", "later"],
    "contents": ["opener", "later"],
    "phased": ["opener", "second", "third", "later"],
    "clues": ["opener", "second", "third", "later"],
    "odds": ["opener", "second", "third", "later"],
}


def phase_prefix(family, turn):
    if family not in PHASES:
        return ""
    phases = PHASES[family]
    return phases[min(turn, len(phases)) - 1] + "_"


_feedback_kind = ContextVar("feedback", default="tiles")


@contextmanager
def under(rules):
    """Give all the players within the feedback of these rules."""
    before = _feedback_kind.set(rules.feedback)
    try:
        yield
    finally:
        _feedback_kind.reset(before)


def feedback(guess, answer):
    return counts(guess, answer) if _feedback_kind.get() == "counts" else tiles(guess, answer)


@cache
def counts(guess, answer):
    """Mastermind's own definition, which knows nothing of tiles."""
    greens = sum(ours == theirs for ours, theirs in zip(guess, answer, strict=True))
    shared = (Counter(guess) & Counter(answer)).total()
    return "G" * greens + "Y" * (shared - greens) + "B" * (len(guess) - shared)


@cache
def tiles(guess, answer):
    tiles = ["B"] * len(guess)
    left = list(answer)
    for slot, letter in enumerate(guess):
        if answer[slot] == letter:
            tiles[slot] = "G"
            left.remove(letter)
    for slot, letter in enumerate(guess):
        if tiles[slot] == "B" and letter in left:
            tiles[slot] = "Y"
            left.remove(letter)
    return "".join(tiles)


def fits(word, clues):
    return all(feedback(guess, word) == tiles for guess, tiles in clues)


def legal_in_hard_mode(word, clues):
    for guess, tiles in clues:
        coloured = [letter for letter, tile in zip(guess, tiles, strict=True) if tile != "B"]
        if any(word.count(letter) < coloured.count(letter) for letter in coloured):
            return False
        if any(tile == "G" and word[slot] != guess[slot] for slot, tile in enumerate(tiles)):
            return False
    return True


def is_legal(word, clues, rules):
    if rules.consistent:  # a word that fits obeys hard mode too
        return fits(word, clues)
    return not rules.hard or legal_in_hard_mode(word, clues)


def bucket_sizes(guess, candidates):
    return list(Counter(feedback(guess, word) for word in candidates).values())


def tie(word, candidates):
    return (candidates.index(word) if word in candidates else len(candidates)), word


def weigher(game):
    """Words that weigh nothing are candidates only with each other, and then alike."""
    weights = dict(zip(game.guesses, game.weights or [], strict=False))
    return lambda word: max(weights.get(word, 1), 1)


def bucket_weights(guess, candidates, weight):
    buckets = defaultdict(list)
    for word in candidates:
        buckets[feedback(guess, word)].append(weight(word))
    return [sorted(weights, reverse=True) for weights in buckets.values()]


class Player:
    """Plays the guess that `score` likes best, under the rules that bind every solver."""

    def __init__(
        self, game, score, commits=lambda turn, size: False, probes=None, opener=None, narrow=None
    ):
        self.game = game
        self.score = score
        self.commits = commits
        self.opener = opener
        self.rules = game.rules
        self.probes = game.guesses if probes is None else probes
        self.narrow = narrow or (lambda words, candidates: words)
        self.choose = cache(self.choose)
        self.weight = weigher(game)

    def candidates(self, clues):
        answers = [word for word in self.game.answers if fits(word, clues)]
        fitting = answers or [word for word in self.game.guesses if fits(word, clues)]
        return sorted(fitting, key=lambda word: -self.weight(word))

    def probes_against(self, target):
        played = self.play(target)[: self.rules.turns]
        clues = [(guess, feedback(guess, target)) for guess in played]
        return sum(guess not in self.candidates(clues[:n]) for n, (guess, _) in enumerate(clues))

    def scorer(self, words, candidates, turn):
        return lambda word: self.score(word, candidates, turn)

    def best(self, words, candidates, turn):
        words = self.narrow(words, candidates)
        score = self.scorer(words, candidates, turn)
        return min(words, key=lambda word: (-score(word), tie(word, candidates)))

    def choose(self, clues):
        turn = len(clues) + 1
        if turn == 1 and self.opener:
            return self.opener
        candidates = self.candidates(clues)

        def best(words):
            return self.best(words, candidates, turn)

        if len(candidates) <= 2 or turn == self.rules.turns:
            guess = best(candidates)
            return guess if self.weight(guess) == self.weight(candidates[0]) else candidates[0]
        if self.commits(turn, len(candidates)):
            return best(candidates)
        legal = [w for w in self.probes if is_legal(w, clues, self.rules)]
        guess = best(legal + candidates)
        return guess if len(bucket_sizes(guess, candidates)) > 1 else best(candidates)

    def play(self, target):
        clues = ()
        while len(clues) < self.rules.turns:
            guess = self.choose(clues)
            clues += ((guess, feedback(guess, target)),)
            if guess == target:
                return [guess for guess, _ in clues]
        return [guess for guess, _ in clues] + [target]

    def against_boss(self, exponent, clues=()):
        """Return the expected cost."""
        if len(clues) == self.rules.turns:
            return self.rules.loss_cost
        guess = self.choose(clues)
        sizes = Counter(feedback(guess, word) for word in self.game.answers if fits(word, clues))
        odds = {
            tiles: size == max(sizes.values()) if exponent == math.inf else size**exponent
            for tiles, size in sizes.items()
        }

        def cost(tiles):
            won = set(tiles) == {"G"}
            return len(clues) + 1 if won else self.against_boss(exponent, (*clues, (guess, tiles)))

        return sum(odd * cost(tiles) for tiles, odd in odds.items()) / sum(odds.values())


def cost(path, rules=WORDLE):
    return len(path) if len(path) <= rules.turns else rules.loss_cost


def letter_features(guess, candidates, zipf):
    def share(test):
        return Fraction(sum(map(test, candidates)), len(candidates))

    def split(shares):
        return sum(4 * p * (1 - p) for p in shares) / Fraction(len(guess))

    slots = [share(lambda word, s=slot: word[s] == guess[s]) for slot in range(len(guess))]
    letters = [share(lambda word, c=letter: c in word) for letter in set(guess)]
    seconds = [share(lambda word, c=c: word.count(c) > 1) for c in set(guess) if guess.count(c) > 1]
    return {
        "positional_frequency": sum(slots) / len(guess),
        "letter_frequency": sum(letters) / len(guess),
        "split_seeking": split(letters),
        "unique_letters": Fraction(len(set(guess)), len(guess)),
        "answer_bias": guess in candidates,
        "common_word_bias": zipf,
        "slot_split_seeking": split(slots),
        "second_copy_split_seeking": split(seconds),
        "win_chance": Fraction(guess in candidates, len(candidates)),
    }


def bucket_features(guess, candidates, zipf, ramps, weight):
    buckets = bucket_weights(guess, candidates, weight)
    wins = weight(guess) * (guess in candidates)

    def total(value):
        """Fill each bucket heaviest first. A word adds its weight times the step in `value`."""
        return sum(w * (value(k + 1) - value(k)) for ws in buckets for k, w in enumerate(ws))

    return (
        {
            "buckets": total(lambda k: k > 0),
            "sum_of_squares": -Fraction(total(lambda k: k * k), len(candidates)),
            "singletons": total(lambda k: k == 1),
            "pairs": total(lambda k: k == 2),
            "largest_bucket": -max(map(sum, buckets)),
            "win_bonus": wins,
            "common_word_bias": zipf * wins,
        }
        | {f"beyond_{n}": -sum(sum(ws[n:]) for ws in buckets) for n in (1, 2, 4, 8, 24)}
        | {
            name: -total(lambda k, a=start, b=end: k * min(max(k - a, 0), b - a))
            for name, (start, end) in ramps.items()
        }
    )


class BasicPlayer(Player):
    """Its `score` takes a guess's shares, one of which depends on the other options."""

    def scorer(self, words, candidates, turn):
        weight = self.weight
        buckets = {w: sum(map(max, bucket_weights(w, candidates, weight))) for w in words}
        most = max(buckets.values(), default=1)
        tiles = len(candidates[0]) * sum(map(weight, candidates))

        def score(guess):
            greens = sum(weight(c) * feedback(guess, c).count("G") for c in candidates)
            wins = Fraction(weight(guess) * (guess in candidates), weight(candidates[0]))
            shares = (Fraction(greens, tiles), Fraction(buckets[guess], most), wins)
            return self.score(guess, candidates, turn, *shares)

        return score


def basic_score(genes, zipf, own_features):
    weights = {name: value for name, value in genes.items() if name != "commit_threshold"}
    top = max(map(abs, weights.values())) or 1

    def score(guess, candidates, turn, greens, buckets, wins):
        shares = {
            "positional_frequency": greens,
            "split_seeking": buckets,
            "common_word_bias": wins * Fraction(zipf[guess], 800),
        }
        values = {name: math.floor(share * FIXED_POINT) for name, share in shares.items()}
        values |= {n: own(guess, candidates, turn) * FIXED_POINT for n, own in own_features.items()}
        return sum(round(weights[n] / top * FIXED_POINT) * value for n, value in values.items())

    return score


def buckets_left(guess, candidates):
    buckets = defaultdict(tuple)
    for word in candidates:
        if word != guess:
            buckets[feedback(guess, word)] += (word,)
    return buckets.values()


def finalists(words, candidates):
    size = len(candidates)
    if perfect := [word for word in candidates if len(bucket_sizes(word, candidates)) == size]:
        return perfect[:1]

    def split_score(word):
        sizes = bucket_sizes(word, candidates)
        return len(sizes) + (word in candidates) - Fraction(sum(k * k for k in sizes), 2 * size)

    ranked = sorted(set(words), key=lambda word: (-split_score(word), tie(word, candidates)))
    return ranked[: 6 if size < 8 else 40]


@cache
def bucket_statistics(words):
    size = len(words)
    slots = range(len(words[0]))

    def evenness(counts):
        return {key: Fraction(count * (size - count), size**2) for key, count in counts.items()}

    in_slot = evenness(Counter((slot, word[slot]) for word in words for slot in slots))
    anywhere = evenness(Counter(letter for word in words for letter in set(word)))
    groups = Counter((word[:slot], word[slot + 1 :]) for word in words for slot in slots)
    return {
        "slot_spread": sum(in_slot.values()) / 2,
        "letter_spread": sum(anywhere.values()) / 2,
        "best_member": max(
            sum(in_slot[cell] for cell in enumerate(word)) + sum(anywhere[c] for c in set(word))
            for word in words
        ),
        "twins": Fraction(3, size) * sum(max(0, count - 2) for count in groups.values()),
    }


def contenders(game, words, candidates, turn, keep=32):
    weight = weigher(game)
    size = len(candidates)
    total = sum(map(weight, candidates))
    left = game.rules.turns - turn
    words = sorted(set(words), key=lambda word: tie(word, candidates))
    buckets = {word: bucket_weights(word, candidates, weight) for word in words}
    wins = {word: weight(word) * (word in candidates) for word in words}
    firsts = {word: sum(ws[0] for ws in buckets[word]) for word in words}
    clashes = {w: sum(n * each for ws in buckets[w] for n, each in enumerate(ws)) for w in words}

    leader = max(candidates, key=lambda word: firsts[word] + wins[word])
    behind = total - firsts[leader]
    if not behind or (left > 1 and max(map(len, buckets[leader])) == 2 and behind <= wins[leader]):
        return [leader]

    surest = min(words, key=lambda word: clashes[word] - wins[word])
    at_worst = clashes[surest] - wins[surest]
    if clashes[surest] < left * (left + 1) // 2 or size <= left + 1:
        words = [w for w in words if total - firsts[w] - wins[w] < at_worst or w == surest]
    words = [word for word in words if len(buckets[word]) > 1]

    def split_score(word):
        return size * (firsts[word] + wins[word]) - clashes[word]

    def kind(word):
        by_clue = Counter()
        for candidate in candidates:
            by_clue[feedback(word, candidate)] += weight(candidate)
        return split_score(word), frozenset(by_clue.items())

    def sorting(word):
        clues = [feedback(word, candidate) for candidate in candidates]
        return kind(word) if size > 40 else (wins[word], *map(clues.index, clues))

    kept, kinds, sortings = [], Counter(), set()
    for word in sorted(words, key=lambda word: -split_score(word)):
        if game.hard or (kinds[kind(word)] < 3 and sorting(word) not in sortings):
            kept.append(word)
            kinds[kind(word)] += 1
            sortings.add(sorting(word))
    return kept[:keep]


class ContenderPlayer(Player):
    def best(self, words, candidates, turn):
        options = contenders(self.game, words, candidates, turn)
        return max(options, key=lambda word: self.score(word, candidates, turn))


def varieties(guess, words):
    def variety(of):
        pairs = list(combinations(words, 2))
        return 1 - sum(of(a) == of(b) for a, b in pairs) / len(pairs)

    slots = [variety(itemgetter(slot)) for slot in range(len(guess))]
    differing = sum(
        a.count(letter) != b.count(letter) for a, b in combinations(words, 2) for letter in {*a, *b}
    )
    clue = counts(guess, words[0])
    return {
        "slot_variety": reduce(add, slots),
        "root_slot_variety": reduce(add, map(math.sqrt, slots)),
        "letter_variety": differing / math.comb(len(words), 2),
        "greens": clue.count("G"),
        "yellows": clue.count("Y"),
    }


def value_score(genes):
    top = max(map(abs, genes.values())) or 1
    weight = {name: value / top * FIXED_POINT for name, value in genes.items()}
    curve = [*KNOTS, 600, 8000]
    knots = [3, 6, 15, 60, 1000]

    def line(size, knots, rises):
        here, *logs = (round(32 * math.log2(each)) for each in (size, *knots))
        ramps = zip(pairwise(logs), rises, strict=True)
        return sum(round(rise / (b - a)) * min(max(here - a, 0), b - a) for (a, b), rise in ramps)

    def bucket_cost(guess, words):
        size = len(words)
        cost = 64 * size * line(size, curve, [weight[f"rise_to_{knot}"] for knot in curve[1:]])
        for name, value in varieties(guess, words).items() if size >= 3 else ():
            at = [weight[f"{name}_at_{knot}"] for knot in knots]
            here = round(at[0]) + line(size, knots, [b - a for a, b in pairwise(at)])
            cost += here * int(64 * size * value / len(guess))
        return cost

    def score(guess, candidates, turn):
        win = 64 * round(weight["win_bonus"]) * (guess in candidates)
        return win - sum(bucket_cost(guess, words) for words in buckets_left(guess, candidates))

    return score


def cost_looking_ahead(player, breadth, loss_cost, clues=()):
    """Return the cost by weight of a position, having tried every option to the end."""
    game, rules = player.game, player.rules
    candidates = player.candidates(clues)
    turn = len(clues) + 1
    if turn > rules.turns:
        return loss_cost * sum(map(player.weight, candidates))
    options = [player.choose(clues)]
    if not (turn == 1 and player.opener):
        legal = [w for w in player.probes if is_legal(w, clues, rules) and turn < rules.turns]
        others = contenders(game, legal + candidates, candidates, turn, max(breadth, 32))
        others.sort(key=player.scorer(others, candidates, turn), reverse=True)
        options = list(dict.fromkeys(options + others))
    costs = []
    for guess in options[: math.ceil(breadth / 3) if turn == 1 else breadth]:
        total = turn * player.weight(guess) * (guess in candidates)
        for bucket in buckets_left(guess, candidates):
            further = (*clues, (guess, feedback(guess, bucket[0])))
            total += cost_looking_ahead(player, breadth, loss_cost, further)
        costs.append(total)
    return min(costs)


def contents_score(genome, own_statistics):
    @cache
    def weights(turn):
        prefix = phase_prefix(genome.family, turn)
        chosen = {n[len(prefix) :]: v for n, v in genome.genes.items() if n.startswith(prefix)}
        top = max(map(abs, chosen.values())) or 1
        return {name: value / top * FIXED_POINT for name, value in chosen.items()}

    def line(size, knots, rises):
        ramps = zip(pairwise(knots), rises, strict=True)
        return sum(round(rise / (b - a)) * min(max(size - a, 0), b - a) for (a, b), rise in ramps)

    @cache
    def bucket_cost(words, turn):
        weight = weights(turn)
        size = len(words)
        curve = [*KNOTS, 600]
        knots = [3, 5, 10, 30, 120]
        cost = 1024 * size * line(size, curve, [weight[f"rise_to_{knot}"] for knot in curve[1:]])
        own = {name: Fraction(function(words)) for name, function in own_statistics.items()}
        for name, value in (bucket_statistics(words) | own).items() if size >= 3 else ():
            at = [weight[f"{name}_at_{knot}"] for knot in knots]
            here = round(at[0]) + line(size, knots, [b - a for a, b in pairwise(at)])
            cost += here * math.floor(1024 * size * value + Fraction(1, 2))
        return cost

    def score(guess, candidates, turn):
        win = 1024 * round(weights(turn)["win_bonus"]) * (guess in candidates)
        return win - sum(bucket_cost(words, turn) for words in buckets_left(guess, candidates))

    return score


@cache
def question_features(guess, candidates):
    """The features of `overlap`, in 1,024ths, from lists of yes and no."""
    size = len(candidates)
    copies = [(letter, guess[: slot + 1].count(letter)) for slot, letter in enumerate(guess)]
    asked = [
        ("second_copy_" if copy > 1 else "", letter, [w.count(letter) >= copy for w in candidates])
        for letter, copy in copies
    ]
    asked += [("slot_", c, [w[slot] == c for w in candidates]) for slot, c in enumerate(guess)]
    live = [question for question in asked if 0 < sum(question[2]) < size]

    def scaled(value):
        return int(value * 1024 + 0.5)

    def covariance(ours, theirs):
        both = sum(a and b for a, b in zip(ours, theirs, strict=True))
        return 4 * (size * both - sum(ours) * sum(theirs)) / size**2

    found, factor = Counter(), []
    for place, (kind, letter, answers) in enumerate(live):
        slot = "slot_" if kind == "slot_" else ""
        new = covariance(answers, answers)
        found[f"{kind}split_seeking"] += scaled(new)
        found[f"{slot}rare_splits"] += scaled(math.sqrt(new))
        row = []
        for (_, other_letter, others), above in zip(live[:place], factor, strict=True):
            shared = covariance(answers, others)
            pair = "same_letter_" if letter == other_letter else slot or "letter_"
            found[f"{pair}overlap"] += scaled(shared * shared)
            found["empty_cells"] += 64 * (4 - len(set(zip(answers, others, strict=True))))
            for ours, theirs in zip(row, above, strict=False):
                shared -= ours * theirs
            row.append(shared * above[-1])
            new -= row[-1] * row[-1]
        factor.append([*row, 1 / math.sqrt(new) if new > 1e-9 else 0])
        if new > 1e-9:
            found[f"new_{slot}splits"] += scaled(new)
            found[f"new_{slot}rare_splits"] += scaled(math.sqrt(new))
            found["new_questions"] += 1024
    for name, wanted in (("positional_frequency", "slot_"), ("letter_frequency", "")):
        found[name] = scaled(sum(sum(said) for kind, _, said in live if kind == wanted) / size)
    return found


def shortlist(words, candidates):
    def spread(word):
        found = question_features(word, tuple(candidates))
        return sum(value for name, value in found.items() if name.endswith("split_seeking"))

    probes = sorted(set(words) - set(candidates), key=lambda word: (-spread(word), word))
    return (
        candidates + [word for word in probes if spread(word)][: 64 if len(candidates) < 8 else 256]
    )


def overlap_score(genome, game, zipf):
    genes, sizes = genome.genes, ["3", "5", "10", "25", "100", "all"]
    knots = [3, 5, 10, 25, 100, max(len(game.answers), 101)]
    names = [name for name in genes if "_at_" not in name and name != "commit_threshold"]
    curves = {n: [genes[n] + genes.get(f"{n}_at_{size}", 0) for size in sizes] for n in names}
    top = max(abs(value) for curve in curves.values() for value in curve) or 1

    @cache
    def weights(size, turn):
        whole = {n: [round(v / top * FIXED_POINT) for v in curve] for n, curve in curves.items()}
        late = whole.pop("late_answer_bias")
        if turn > game.rules.turns - 3:
            whole["answer_bias"] = [a + b for a, b in zip(whole["answer_bias"], late, strict=True)]
        size = min(max(size, knots[0]), knots[-1])
        at = next(place for place in range(5) if size <= knots[place + 1])
        along = (size - knots[at]) / (knots[at + 1] - knots[at])
        return {n: round(w[at] + (w[at + 1] - w[at]) * along) for n, w in whole.items()}

    def score(guess, candidates, turn):
        found = dict(question_features(guess, tuple(candidates)))
        if guess in candidates:
            found |= {"answer_bias": 1024, "common_word_bias": zipf[guess] * 1024 // 800}
        return sum(weights(len(candidates), turn)[name] * value for name, value in found.items())

    return score


def kinds_and_sizes(guess, candidates):
    """Return (greens, yellows, size) for each bucket of two words or more."""
    sizes = Counter(feedback(guess, word) for word in candidates)
    return sorted((seen.count("G"), seen.count("Y"), k) for seen, k in sizes.items() if k > 1)


def clue_options(zipf, words, candidates):
    size = len(candidates)

    def split_score(word):
        sizes = bucket_sizes(word, candidates)
        return 2 * size * (len(sizes) + (word in candidates)) - sum(k * k for k in sizes)

    perfect = [word for word in candidates if not kinds_and_sizes(word, candidates)]
    probes = sorted(set(words) - set(candidates))
    probes = [word for word in probes if not kinds_and_sizes(word, candidates)][:1] or probes
    first = {}
    for word in perfect or candidates + probes:
        common = zipf[word] if word in candidates else None
        first.setdefault((common, *kinds_and_sizes(word, candidates)), word)
    return sorted(first.values(), key=lambda word: -split_score(word))[: min(256, 4 * size)]


def clues_score(genes, weights, ramps, zipf):
    def score(guess, candidates, turn):
        now = weights(turn)
        total = (
            1024
            * (guess in candidates)
            * (now["win_bonus"] + now["common_word_bias"] * zipf[guess])
        )
        for greens, yellows, k in kinds_and_sizes(guess, candidates):
            curve = sum(now[name] * min(max(k - a, 0), b - a) for name, (a, b) in ramps.items())
            factor = genes.get(f"{phase_prefix('clues', turn)}factor_{greens}g{yellows}y", 1)
            total -= k * curve * round(1024 * factor)
        return total

    return score


def protected(function, fallback):
    return lambda *values: fallback if abs(values[-1]) < 1e-9 else function(*values)


FUNCTIONS = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": protected(lambda a, b: a / b, 1),
    "min": min,
    "max": max,
    "neg": lambda a: -a,
    "abs": abs,
    "square": lambda a: a * a,
    "sqrt": lambda a: math.sqrt(abs(a)),
    "log": protected(lambda a: math.log(abs(a)), 0),
}


def formula_value(tree, inputs):
    """A tree is a number, an input's name, or a tuple of a function's name and its operands."""
    if isinstance(tree, tuple):
        return FUNCTIONS[tree[0]](*(formula_value(operand, inputs) for operand in tree[1:]))
    return float(inputs.get(tree, tree))


def formula_player(game, tree, win_bonus):
    @cache
    def bucket_cost(words, turn):
        size = len(words)
        inputs = {"k": len(words), "turn": turn}
        for name, value in bucket_statistics(words).items():
            inputs[name] = (
                math.floor(1024 * size * value + Fraction(1, 2)) / (1024 * size) * (size > 2)
            )
        value = formula_value(tree, inputs)
        return math.floor((value if abs(value) <= 1e9 else 1e9) * 2**20 + 0.5)

    def score(guess, candidates, turn):
        win = math.floor(win_bonus * 2**20 + 0.5) * (guess in candidates)
        return win - sum(bucket_cost(words, turn) for words in buckets_left(guess, candidates))

    return Player(game, score, narrow=finalists)


def genome_player(game, genome, own_features=(), **own_statistics):
    zipf = dict(zip(game.guesses, commonness(game).tolist(), strict=True))
    ends = [*KNOTS[1:], max(len(game.answers), 151)]
    names = [f"rise_to_{knot}" for knot in [*KNOTS[1:], "all"]]
    ramps = dict(zip(names, zip(KNOTS, ends, strict=True), strict=True))
    divisors = {"common_word_bias": 800} | {name: b - a for name, (a, b) in ramps.items()}
    genes = genome.genes
    weight = weigher(game)

    @cache
    def weights(turn):
        prefix = phase_prefix(genome.family, turn)
        chosen = {
            name.removeprefix(prefix): value
            for name, value in genes.items()
            if (name.startswith(prefix) or name in own_features) and not name.startswith("commit")
            if "_factor_" not in name
        }
        top = max(map(abs, chosen.values())) or 1
        return {n: round(v / top * FIXED_POINT / divisors.get(n, 1)) for n, v in chosen.items()}

    def score(guess, candidates, turn):
        if genome.family in PHASES:
            features = bucket_features(guess, candidates, zipf[guess], ramps, weight)
        else:
            features = letter_features(guess, candidates, zipf[guess])
        features |= {name: own(guess, candidates, turn) for name, own in dict(own_features).items()}
        return sum(gene * features[name] for name, gene in weights(turn).items())

    def commits(turn, size):
        few = round(genes.get("commit_threshold", 0))
        late = round(genes.get("commit_turn", game.rules.turns))
        return size <= few or turn >= late

    def coverage(word):
        return -len(set(word)), -sum(c in answer for c in set(word) for answer in game.answers)

    probes = sorted(game.guesses, key=coverage)[: genome.probe_pool]
    if genome.family == "basic":
        score = basic_score(genes, zipf, dict(own_features))
        return BasicPlayer(game, score, commits, probes, genome.opener)
    if genome.family == "overlap":
        score = overlap_score(genome, game, zipf)
        return Player(game, score, commits, probes, genome.opener, shortlist)
    if genome.family == "clues":
        score = clues_score(genes, weights, ramps, zipf)
        return Player(game, score, commits, probes, genome.opener, partial(clue_options, zipf))
    if genome.family == "value":
        return ContenderPlayer(game, value_score(genes), commits, probes, genome.opener)
    if genome.family == "contents":
        score = contents_score(genome, own_statistics)
        return Player(game, score, commits, probes, genome.opener, finalists)
    return Player(game, score, commits, probes, genome.opener)


BASELINE_SCORES = {
    # The product of k ** k orders splits exactly as entropy does, with no logarithm to round.
    "entropy": lambda sizes: -math.prod(k**k for k in sizes),
    "expected-size": lambda sizes: -sum(k * k for k in sizes),
    "most-parts": len,
    "minimax": lambda sizes: -max(sizes),
}


WEIGHTED_SCORES = {
    "entropy": lambda buckets: -sum(int(w * math.log2(w) * 2**16 + 0.5) for w in map(sum, buckets)),
    "expected-size": lambda buckets: -sum(sum(weights) ** 2 for weights in buckets),
    "most-parts": lambda buckets: sum(map(max, buckets)),
    "minimax": lambda buckets: -max(map(sum, buckets)),
}


def baseline_player(game, name):
    if game.weights:
        weight = weigher(game)
        score = WEIGHTED_SCORES[name]
        return Player(game, lambda guess, words, _: score(bucket_weights(guess, words, weight)))
    return Player(game, lambda guess, words, _: BASELINE_SCORES[name](bucket_sizes(guess, words)))


def least_cost(game):
    """Return the least expected cost of any strategy, by trying every one."""
    weight = weigher(game)
    rules = game.rules

    @cache
    def least(words, turn, legal):
        if turn > rules.turns:
            return rules.loss_cost * sum(map(weight, words))
        costs = []
        for guess in legal:
            buckets = list(buckets_left(guess, words))
            if words in buckets:  # it tells nothing
                continue
            total = turn * weight(guess) if guess in words else 0
            for bucket in buckets:
                total += least(bucket, turn + 1, legal_after(legal, guess, bucket[0]))
            costs.append(total)
        return min(costs)

    def legal_after(legal, guess, target):
        clues = [(guess, feedback(guess, target))]
        return tuple(word for word in legal if is_legal(word, clues, rules))

    return least(game.answers, 1, game.guesses) / sum(map(weight, game.answers))
