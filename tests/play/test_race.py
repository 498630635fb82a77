import hashlib
import json
import math
from collections import Counter
from dataclasses import replace
from datetime import date

import pytest

import evolve
from evolve.games.hosts import boss_reply, daily_word
from evolve.games.rules import Rules
from evolve.play.race import Host, Race
from evolve.runs.solvers.lookup import find_solver
from tests import oracle

GAME = evolve.load_game()


def start(host, game=GAME, **options):
    return Race.start(game, find_solver("entropy"), host, **options)


def test_nothing_secret_shows_until_the_end():
    race = start(Host.create("chosen", GAME, word="MOUNT")).guess("crane")
    assert not any(word in json.dumps(race.view()) for word in ("mount", "soare"))
    assert race.view()["solver_rows"] == [{"guess": None, "tiles": "BGBBB"}]
    end = race.guess("mount").view()
    assert [row["guess"] for row in end["solver_rows"]] == evolve.tree("entropy")["mount"]
    assert (end["winner"], end["letters"]["n"], end["letters"]["c"]) == ("you", "G", "B")
    assert end["share"].splitlines()[1:] == ["⬛⬛⬛🟩⬛", "🟩🟩🟩🟩🟩"] and "2/6" in end["share"]


def test_the_solver_can_be_held_to_your_opener():
    end = (
        start(Host.create("chosen", GAME, word="mount"), same_opener=True)
        .guess("fuzzy")
        .give_up()
        .view()
    )
    assert (end["solver_rows"][0]["guess"], end["winner"]) == ("fuzzy", "solver")


def test_guesses_must_be_legal_and_stop_at_six():
    race = start(Host.create("chosen", GAME, word="erase"), evolve.load_game(hard=True)).guess(
        "speed"
    )
    for word, reason in (("stare", "hard mode"), ("qqqqq", "word list")):
        with pytest.raises(evolve.EvolveError, match=reason):
            race.guess(word)
    for _ in range(5):
        race = race.guess("sheep")
    with pytest.raises(evolve.EvolveError, match="over"):
        race.guess("erase")


@pytest.mark.parametrize("turns", [1, 3, 10])
def test_a_race_lasts_as_long_as_its_rules_say(turns):
    game = replace(GAME, rules=Rules(turns=turns))
    race = start(Host.create("chosen", game, word="mount"), game)
    for _ in range(turns - 1):
        race = race.guess("fuzzy")
    assert not race.over
    assert f"you {turns}/{turns}," in race.guess("mount").view()["verdict"]
    assert f"you X/{turns}," in race.guess("fuzzy").view()["verdict"]


def test_the_daily_word_depends_on_the_date_alone():
    place = int(hashlib.sha256(b"daily 2026-01-01").hexdigest(), 16) % 2315
    assert daily_word(GAME, date(2026, 1, 1)) == GAME.answers[place]
    assert len({daily_word(GAME, date(2026, 1, day)) for day in range(1, 29)}) > 25


@pytest.mark.parametrize("exponent", [0, 0.8, math.inf])
def test_the_boss_keeps_buckets_with_the_stated_odds(exponent):
    words = ["batch", "catch", "hatch", "latch", "match", "crane", "crate", "watch"]
    sizes = Counter(oracle.feedback("watch", word) for word in words)
    odds = {
        t: k == max(sizes.values()) if exponent == math.inf else k**exponent
        for t, k in sizes.items()
    }
    drawn = Counter(
        boss_reply(GAME, str(s), exponent, 1, "watch", words)[0].tiles for s in range(2000)
    )
    for tiles, odd in odds.items():
        assert drawn[tiles] / 2000 == pytest.approx(odd / sum(odds.values()), abs=0.035)


def test_the_boss_is_bound_by_its_seed_and_never_contradicts_itself():
    race = start(Host.create("boss", GAME)).guess("fuzzy").guess("mamma")
    promise, end = race.view()["commitment"], race.give_up().view()
    assert end["seed"] not in json.dumps(race.view())
    assert hashlib.sha256(end["seed"].encode()).hexdigest() == promise
    assert oracle.fits(end["answer"], race.clues)
    assert (
        start(Host.create("boss", GAME, seed=end["seed"]))
        .guess("fuzzy")
        .guess("mamma")
        .give_up()
        .view()
        == end
    )
