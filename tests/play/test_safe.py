"""The default advice does not lose games that can be won."""

import io
import json
import random
from collections import defaultdict
from functools import cache

import pytest

import evolve
from evolve.agents.looking_ahead import Risks
from evolve.engine.lexicon import lexicon_of
from evolve.engine.positions import Frontier
from evolve.runs.solvers.lookup import find_solver
from evolve.runs.solvers.scores import play
from tests import oracle

LIVE = evolve.load_game("live")
TRAP = ("salet=BBBBB", "cornu=BGBGY", "bound=BGGGG", "wound=BGGGG")


def row(guess, answer):
    return f"{guess}={oracle.feedback(guess, answer)}"


def follow_hints(game, answer, *first_guesses):
    guesses = list(first_guesses)
    while answer not in guesses and len(guesses) < game.rules.turns:
        rows = [row(guess, answer) for guess in guesses]
        guesses.append(evolve.hint(*rows, game=game, top=1).suggestions[0].word)
    return guesses


def test_a_sure_win_is_not_passed_up(cli):
    found = json.loads(cli("hint", *TRAP, "--lists=live", "--json").out)
    best = found["suggestions"][0]
    assert (found["solver"], best["worst_case"], best["lose_chance"]) == ("safe", 1, 0)
    assert "less likely to lose than MOUND" in found["reason"]


def test_the_alternatives_come_safest_first():
    found = evolve.hint(*TRAP[:2], "fuzzy=BYBBB", "vivid=BBBBG", game=LIVE, top=8)
    chances = [each.lose_chance for each in found.suggestions]
    assert chances == sorted(chances) and chances[0] == 0 < chances[-1]


def test_the_dialogue_shows_the_chances_too(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(TRAP)))
    last = cli("assist", "--lists=live").out.split("Try ")[-1]
    assert last.startswith("BUMPH") and "Chance of losing, in that order: 0.0%" in last


def test_a_named_solver_plays_as_it_would_and_shows_its_risk(cli):
    found = evolve.hint(*TRAP, game=LIVE, solver="live")
    chances = {each.word: each.chance for each in found.likeliest}
    assert found.suggestions[0].word == "mound"
    assert found.suggestions[0].lose_chance == pytest.approx(chances["pound"] + chances["hound"])
    assert "10.6%" in cli("hint", *TRAP, "--lists=live", "--solver=live").out


@pytest.mark.parametrize("answer", ["pound", "hound", "hover", "frown", "ditty", "cower", "night"])
@pytest.mark.parametrize("start", [(), ("adieu", "light")])
def test_following_the_hints_wins_the_daily_game(answer, start):
    assert answer in follow_hints(LIVE, answer, *start)


@pytest.mark.parametrize("game", [LIVE, evolve.load_game(hard=True)])
def test_hints_are_the_guesses_of_its_tree(game):
    words = ["pound", "hover", "joker", "watch"]
    tree = evolve.tree("safe", game=game, targets=words)
    assert tree == {word: follow_hints(game, word) for word in words}


@pytest.mark.parametrize(("hard", "champion"), [(False, "champion"), (True, "hard-safe")])
def test_it_is_as_good_as_a_champion_that_never_loses(hard, champion):
    game = evolve.load_game(hard=hard)
    safe, other = (play(find_solver(name), game) for name in ("safe", champion))
    assert safe.losses == 0 and safe.total <= other.total


def test_it_hardly_ever_loses_the_daily_game():
    solver = find_solver("safe")
    lost = play(solver, LIVE, LIVE.guesses).lost_words
    assert not set(lost) & set(evolve.load_game("nyt").answers)
    assert sum(map(LIVE.weight, lost)) / sum(LIVE.weights) < 1e-5
    assert play(solver, LIVE).mean < 3.34


def test_the_chance_of_losing_is_unknown_among_many_words(cli):
    assert {each.lose_chance for each in evolve.hint(game=LIVE).suggestions} == {None}
    assert cli("hint", "--lists=live").out.count(" ?") == 5


def test_an_opener_that_may_lose_is_replaced():
    game = evolve.load_game("nyt", hard=True)
    champion, safe = evolve.compare("hard-safe", "safe", game=game).scores
    assert champion.losses and not safe.losses
    assert evolve.hint(game=game).suggestions[0].word == safe.opener != champion.opener


@pytest.mark.parametrize("seed", range(12))
def test_the_chances_of_losing_are_those_of_trying_everything(seed):
    """With no more legal guesses than the look-ahead tries, it must be exact."""
    dice = random.Random(seed)
    ending = dice.choice(["ight", "ills", "atch"])
    twins = dice.sample([word for word in LIVE.guesses if word.endswith(ending)], 8)
    weights = {word: dice.randint(1, 9) if seed % 2 else 1 for word in twins}
    probes = dice.sample(LIVE.guesses, 4)
    game = evolve.load_game(weights=weights, guesses=probes, turns=dice.randint(1, 4))

    @cache
    def lost_after(guess, words, turns):
        buckets = defaultdict(list)
        for word in set(words) - {guess}:
            buckets[oracle.feedback(guess, word)].append(word)
        return sum(least_lost(frozenset(bucket), turns - 1) for bucket in buckets.values())

    def least_lost(words, turns):
        if not turns:
            return sum(weights[word] for word in words)
        return min(lost_after(guess, words, turns) for guess in game.guesses)

    whole = sum(weights.values())
    suggestions = evolve.hint(game=game, top=20).suggestions
    for each in suggestions:
        lost = lost_after(each.word, frozenset(twins), game.rules.turns)
        assert each.lose_chance == pytest.approx(lost / whole)
    least = least_lost(frozenset(twins), game.rules.turns)
    assert suggestions[0].lose_chance == pytest.approx(least / whole)


def test_asking_about_a_bad_guess_changes_no_later_advice():
    words = [word for word in LIVE.guesses if word.endswith("ight") and word < "n"]
    lexicon = lexicon_of(evolve.load_game(answers=words, guesses=LIVE.guesses, turns=3))
    risks = Risks(lexicon)
    (risk_of_bad,) = risks.after(lexicon.root, lexicon.answers[:1])
    root = risks.prepared(Frontier.at(lexicon.root))
    safest = risks.cheapest(root, risks.moves_in(root, 1), 1).astype("uint16")
    assert risks.after(lexicon.root, safest)[0] < risk_of_bad
