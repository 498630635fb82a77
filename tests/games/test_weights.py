import json
from pathlib import Path

import pandas as pd
import pytest

import evolve

RATIOS = {"crane": 1, "plant": 2500, "stone": 40}


def read(content, name="weights.csv", **options):
    Path(name).write_text(content, "utf-8")
    game = evolve.load_game(weights=name, **options)
    return {word: game.weight(word) for word in game.answers}


@pytest.mark.parametrize(
    "content",
    [
        "word,count\nplant,2500\nstone,40\ncrane,1\nslate,0",
        'rank,word,count\n1,plant,"2,500"\n2,stone,40\n3,crane,1',
        "1 plant 2500\n2 stone 40\n3 crane 1",
        "2500\tPLANT\n40\tStone\n1\tcrane",
        "plant: 0.25\nstone: 4e-3\ncrane: .0001",
        "Wort;Anteil\nplant;2,5\nstone;0,04\ncrane;0,001",
        "plant 25%\nstone 0,4%\ncrane 0,01%",
        "plant;2 500\nstone;40\ncrane;1",
        "word,count\nplant,2500\nstone,40\ncrane,1\nTotal,2541",
        f"```json\n{json.dumps(RATIOS)}\n```",
        json.dumps(RATIOS),
        json.dumps({"word": list(RATIOS), "weight": list(RATIOS.values())}),
        json.dumps({word: {"count": weight} for word, weight in RATIOS.items()}),
        json.dumps([{"word": word, "weight": weight} for word, weight in RATIOS.items()]),
    ],
)
def test_weights_read_the_same_however_they_were_saved(content):
    assert read(content) == RATIOS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("plant\nstone", "has no weights"),
        ("rank,word\n1,plant\n2,stone", "a rank is none"),
        (",word\n0,plant\n1,stone", "a rank is none"),
        ("1. plant\n2. stone", "a rank is none"),
        ("plant,1,5\nstone,2,25", "which column holds the numbers"),
        ("plant\nstone,4\ncrane,1", "line 1: 'plant' has no weight"),
        ("plant,5\nstone,many\ncrane,1", "line 2: 'many' is not a number"),
        ("word,n\nplant,n/a\nstone,4\ncrane,1", "line 2: 'n/a' is not a number"),
        ("plant,5\nstone,-4", "line 2: a weight cannot be negative"),
        ("plant,5\nstone,4\nPlant,3", "line 3: 'plant' has another weight"),
        ("plant,0\nstone,0", "at least one must be above 0"),
        ("plant,2,500\nstone,40\ncrane,1", "line 1: this has more cells"),
        ("plant;2.500\nstone;40", "line 1: is the mark in '2.500' decimal"),
        ("word,a,b\nplant,5,7\nstone,4,9", "which column holds the numbers, a or b"),
        ('{"plant": NaN, "stone": 1, "crane": 2}', "item 1: 'nan' is not a number"),
    ],
)
def test_doubtful_weights_are_refused(content, message):
    with pytest.raises(evolve.EvolveError, match=message):
        read(content)


def test_a_column_may_name_the_weights():
    assert read("word,a,b\nplant,5,7\nstone,4,9", column="b") == {"plant": 7, "stone": 9}


def test_weights_of_any_size_keep_their_ratios_and_rule_no_word_out():
    weights = read("plant,3e40\nstone,1e40\ncrane,1e-40")
    assert weights["plant"] / weights["stone"] == pytest.approx(3) and weights["crane"] == 1


def test_equal_weights_are_the_plain_game():
    plain = evolve.load_game()
    assert evolve.load_game(weights=pd.Series(0.3, plain.answers)) == plain


def test_answers_choose_among_the_weighted_words(caplog):
    assert evolve.load_game(answers=["plant", "stone"], weights=RATIOS).weights == (125, 2)
    assert "Left out the weights of 1 words" in caplog.text
    with pytest.raises(evolve.EvolveError, match="1 answers have none, such as 'slate'"):
        evolve.load_game(answers=["plant", "slate"], weights=RATIOS)


def test_scores_hints_and_reviews_go_by_weight(cli):
    Path("w.json").write_text('{"batch": 1, "catch": 1, "hatch": 8}')
    score = json.loads(
        cli("compare", "entropy", "--weights=w.json", "--opener=hatch", "--json").out
    )
    assert score["scores"][0]["mean"] == pytest.approx(0.8 * 1 + 0.1 * 2 + 0.1 * 3)
    hint = json.loads(cli("hint", "latch=BGGGG", "--weights=w.json", "--json").out)
    best = hint["suggestions"][0]
    assert (hint["solver"], best["word"], best["win_chance"]) == ("safe", "hatch", 0.8)
    review = json.loads(cli("review", "hatch", "--weights=w.json", "--json").out)
    assert review["expected"] == pytest.approx(1.3) and review["skill"] == 0


def test_a_boss_refuses_weights():
    with pytest.raises(evolve.EvolveError, match="takes no weighted game"):
        evolve.compare("entropy", game=evolve.load_game(weights=RATIOS), boss=1)


def test_a_run_keeps_its_weights_and_its_fitness_is_the_expected_cost():
    words = evolve.load_game().answers[::40]
    rows = (f"{word},{len(set(word))},0.{place + 10}" for place, word in enumerate(words))
    Path("w.csv").write_text("\n".join(["word,letters,share", *rows]))
    game = evolve.load_game(weights="w.csv", column="share")
    settings = {"family": "odds", "human_share": 0, "population": 6, "generations": 2}
    run = evolve.run(weights="w.csv", column="share", report=False, **settings)
    Path("w.csv").unlink()
    run = evolve.resume(run.folder, generations=3)
    assert run.game == game
    expected = evolve.compare(run, game=game).scores[0].mean
    assert run.champion.provenance["fitness"] == pytest.approx(expected)
    same = evolve.run(game=game, report=False, **settings | {"generations": 3})
    assert same.champion.genes == run.champion.genes
