import json
import random
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import evolve
from evolve.games import live
from evolve.games.game import built_in_words
from evolve.games.history import FIRST_PUZZLE, History
from evolve.games.history_files import read_history
from evolve.games.live_model import Model
from evolve.games.word_files import Reader

NYT = evolve.load_game("nyt")
USED = set(built_in_words("used-2025-09-29.txt"))
DAYS = ((date(2025, 3, 4), "march"), (date(2025, 3, 13), "stone"))


def history(content):
    Path("history.txt").write_text(content, "utf-8")
    return read_history("history.txt", Reader())


def simulated(model, days, seed=1):
    used, dice, found = np.zeros(len(NYT.guesses), bool), np.random.default_rng(seed), []
    for number in range(days):
        used[word := dice.choice(len(used), p=model.chances(used))] = True
        found.append((FIRST_PUZZLE + timedelta(number), NYT.guesses[word]))
    return found


@pytest.fixture(scope="module")
def made_up():
    return simulated(Model(5, -3, 0.5, 1, -2, -1), 900)


@pytest.mark.parametrize(
    "content",
    [
        "date,word\n2025-03-04,march\n2025-03-13,stone",
        "Answer;Puzzle #;Date\nSTONE;1363;13.03.2025\nMARCH;1354;04.03.2025",
        "3/4/25 march\n3/13/25 stone",
        "2025-03-04 march\n13/03/2025,stone",
        "March 4, 2025 MARCH\nMar. 13th, 2025 STONE",
        'date,word\n"Tuesday, 4 March 2025",march\n"Thursday, 13 March 2025",stone',
        "Wordle #1354 (4-Mar-25): MARCH\nWordle #1363 (13-Mar-25): STONE",
        "20250304\tmarch\n20250313\tstone",
        "2025-03-04 00:00:00,march\n2025-03-13T00:00:00Z,stone",
        '{"2025-03-04": "march", "2025-03-13": "stone"}',
        json.dumps({"results": [{"date": str(d), "number": d.day, "word": w} for d, w in DAYS]}),
    ],
)
def test_a_history_reads_the_same_however_it_was_saved(content):
    assert history(content) == History(DAYS)


def test_a_word_that_begins_like_a_month_is_a_word_and_an_empty_day_is_no_mistake():
    assert history("1566 decay 10/13/25").days == ((date(2025, 10, 13), "decay"),)
    assert history("date,word\n2025-03-04,march\n2025-03-13,stone\n2025-03-14,") == History(DAYS)
    frame = pd.DataFrame({"word": dict(DAYS).values()}, pd.to_datetime(list(dict(DAYS))))
    assert read_history(frame, Reader()) == History(DAYS)


def test_a_history_with_gaps_keeps_the_shipped_words_and_a_backtest_is_refused(caplog):
    gaps = {"2021-06-19": "cigar", "2025-06-01": "rough", "2025-12-01": "spoin"}
    game = evolve.load_game(history=gaps)
    assert (
        game.weight("check") < game.weight("chess") / 5
        and "not legal; check them: spoin" in caplog.text
    )
    with pytest.raises(evolve.EvolveError, match="lacks 1,442: 2021-06-20 to 2025-05-31"):
        evolve.backtest("entropy", game=game, start="2025-06-01", end="2025-06-01")


@pytest.mark.parametrize("lists", ["live", "unused"])
def test_a_backtest_needs_every_day_before_each_that_it_plays(lists):
    days = {"2025-09-30": "geese", "2025-10-01": "spoon", "2025-10-03": "spasm"}
    played = {"history": days, "start": "2025-09-30", "game": evolve.load_game(lists)}
    assert len(evolve.backtest("entropy", end="2025-10-01", **played).by_day()) == 2
    with pytest.raises(evolve.EvolveError, match="lacks 1: 2025-10-02"):
        evolve.backtest("entropy", **played)


@pytest.mark.slow
def test_a_review_counts_as_a_hint_does(cli):
    review = json.loads(cli("review", "salet", "balsa", "--lists=live", "--json").out)
    hint = json.loads(cli("hint", "salet=YGGBB", "--lists=live", "--json").out)
    assert (review["turns"][0]["after"], review["turns"][0]["likeliest"]) == (
        hint["remaining"],
        hint["likeliest"],
    )
    assert "BALSA is not on the answer list" in cli("review", "salet", "balsa", "--lists=nyt").out


def test_a_history_may_lack_some_dates_or_all():
    assert history("march\nstone") == History((), ("march", "stone"))
    assert history("2025-03-04,march\n2025-03-13,stone\nplant") == History(DAYS, ("plant",))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("03/04/2025,march\n03/05/2025,stone", "line 1: is '03/04/2025' 3 April or 4 March"),
        ("13/04/2025,march\n04/14/2025,stone\n05/04/2025,plant", "line 3: is '05/04/2025'"),
        ("2025-03-04,march\n2025-02-30,stone", "line 2: '2025-02-30' is not a date"),
        ("Oct 1 spoon\nOct 2 widow", "a date needs its year"),
        ("date,word", "holds no words"),
        ("2025-03-04,garden", "5 letters, not 6"),
    ],
)
def test_a_doubtful_history_is_refused(content, message):
    with pytest.raises(evolve.EvolveError, match=message):
        history(content)


def test_the_defaults_follow_the_published_shares_and_rule_no_word_out(caplog):
    game = evolve.load_game("live")
    total, listed = sum(game.weights), set(NYT.answers)

    def share(words):
        return sum(map(game.weight, words)) / total

    assert share(USED) == pytest.approx(0.11, abs=0.003)
    assert share(listed - USED) == pytest.approx(0.75, abs=0.003)
    assert min(game.weights) > 0 and 0.995 <= share(game.answers) < 0.999
    assert "known up to 2025-09-29" in caplog.text


def test_a_past_answer_from_off_the_list_counts_as_listed():
    game = evolve.load_game("live")
    assert game.weight("kazoo") > 2 * game.weight("gazoo")
    assert game.weight("laser") > game.weight("cigar")  # both used, and LASER is commoner


def test_a_history_adds_to_the_shipped_words_from_a_flag_or_the_environment(monkeypatch):
    Path("newer.txt").write_text("2025-10-01 palsy")
    plain, newer = evolve.load_game("live"), evolve.load_game(history="newer.txt")
    assert newer.weight("palsy") < plain.weight("palsy") / 5
    assert newer.weight("cigar") == pytest.approx(plain.weight("cigar"), rel=0.02)
    monkeypatch.setenv("EVOLVE_HISTORY", "newer.txt")
    assert evolve.load_game("live") == newer and evolve.load_game("nyt") == NYT
    with pytest.raises(evolve.EvolveError, match="for the lists 'live' only"):
        evolve.load_game("nyt", history="newer.txt")


def test_a_file_that_has_today_s_answer_does_not_rule_it_out():
    with_today = evolve.load_game(history={date.today(): "palsy"})
    assert with_today == evolve.load_game("live")


def test_the_fit_finds_the_model_that_made_a_history(made_up):
    known = History(tuple(made_up))
    first_used = live._first_used(known)
    fitted = live.fit(first_used, live.fitted_days(known))
    assert fitted[:4] == pytest.approx((5, -3, 0.5, 1), abs=1)

    def posterior(model):
        days = live.fitted_days(known)
        logs = (np.log(Model(*model).chances(first_used < day)[word]) for day, word in days)
        return sum(logs) - np.square(model).sum() / 32

    best = posterior(fitted)
    assert all(posterior(np.array(fitted) + step) < best for step in (0.1, -0.1))


@pytest.mark.slow
def test_changing_later_days_changes_no_earlier_game(made_up):
    start, change = made_up[-6][0], 3
    later = [(day, random.Random(str(day)).choice(NYT.answers)) for day, _ in made_up[-change:]]
    ours, theirs = (
        evolve.backtest("live", history=days, start=start, end=made_up[-1][0]).by_day()
        for days in (made_up, made_up[:-change] + later + [(date(2030, 1, 1), made_up[-6][1])])
    )
    assert ours[:-change].equals(theirs[: 6 - change]) and not ours.equals(theirs[:6])


def test_a_backtest_plays_each_day_as_a_hint_would_have(made_up):
    day, word = made_up[-1]
    (played,) = evolve.backtest("live", history=made_up, start=day).scores[0]["days"]
    game = live.live_game(History(tuple(made_up[:-1])), day)
    assert played["guesses"] == evolve.tree("live", game=game, targets=[word])[word]
    assert played["guesses"][0] == evolve.hint(game=game, solver="live").suggestions[0].word


def test_the_command_backtests_on_fixed_lists_too(cli):
    Path("h.csv").write_text(
        "2025-01-01,cigar\n2025-01-02,balsa\n2025-01-03,cigar\n2025-01-04,zzzzz"
    )
    command = ["backtest", "champion", "--history=h.csv", "--from=1 Jan 2025", "--lists=original"]
    result = cli(*command, "--json", "--plot=days.png", "--csv=days.csv")
    (score,) = json.loads(result.out)["scores"]
    ours, entropy = (evolve.tree(s, targets=["cigar", "balsa"]) for s in ("champion", "entropy"))
    costs = [len(ours[word]) for word in ("cigar", "balsa", "cigar")]
    assert score["total"] == sum(costs) + 8 and score["lost_words"] == ["zzzzz"]
    theirs = sum(len(entropy[word]) for word in ("cigar", "balsa", "cigar"))
    assert score["versus_entropy"]["mean"] == (sum(costs) - theirs) / 4
    assert "Lost for not being legal guesses: zzzzz" in result.err and Path("days.png").exists()
    assert "3 days, 2025-01-01 to 2025-01-03" in cli(*command, "--to=2025-01-03").out
    assert "the history runs from 2025-01-01" in cli(*command, "--from=2026-01-01").err


def test_seasons_are_seeded_and_every_second_has_repeats():
    plain, changed = live.seasons("training 1", 2)
    assert live.seasons("training 1", 1) == [plain] != live.seasons("validation", 1)

    def lightest_listed(game):
        return sum(sorted(map(game.weight, NYT.answers))[:1200]) / sum(game.weights)

    assert lightest_listed(plain) < 0.01 < lightest_listed(changed)


def test_a_fixed_list_claims_no_certainty_and_the_live_game_knows_balsa(cli):
    fixed = cli("hint", "salet=YGGBB").out
    assert "1 word left on the answer list" in fixed and "other legal words fit" in fixed
    assert "'live'" in fixed and "rise_to" not in cli("hint", "--solver=phased").out
    found = json.loads(cli("hint", "salet=YGGBB", "--lists=live", "--json").out)
    chances = {each["word"]: each["chance"] for each in found["likeliest"]}
    assert found["solver"] == "safe" and 0 < chances["balsa"] < chances["palsy"] < 1
    assert found["suggestions"][0]["win_chance"] == chances["palsy"]
    assert "SALTE is not a word that we know" in cli("hint", "salte=YGGBB").out


def test_unused_strikes_past_answers_and_a_backtest_only_earlier_ones():
    earlier = {"2025-09-30": "geese", "2025-10-01": "spoon"}
    days = earlier | {"2025-10-02": "widow"}
    game = evolve.load_game("unused", history=days)
    struck = set(evolve.load_game("nyt").answers) - set(game.answers)
    assert {"spoon", "widow", "cigar"} < struck and not game.weights and game.lists == "unused"
    (score,) = evolve.backtest("entropy", game=game, start="2025-10-02").scores
    that_morning = evolve.load_game("unused", history=earlier)
    assert score["days"][0]["guesses"] == evolve.tree("entropy", game=that_morning)["widow"]
    run = evolve.run(game=game, population=2, generations=1, human_share=0, report=False)
    assert run.game == game
