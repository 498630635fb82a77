import os
import shutil
import sqlite3
from contextlib import closing, nullcontext
from pathlib import Path

import pytest

import evolve
from evolve.lab import new_runs, wording
from evolve.lab.requests import NewRun
from evolve.runs.solvers.lookup import solver_names
from evolve.workflows.one_run import continue_run
from tests.helpers import assert_same_run, wait_for
from tests.lab.conftest import Lab

SETTINGS = {"population": 8, "generations": 30, "human_share": 0, "seed": 2}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example"},
        {"Origin": "http://evil.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
    ids=str,
)
def test_another_site_cannot_drive_the_lab(lab, headers):
    assert lab.api.post("races", json={}, headers=headers).status_code == 403
    assert lab.api.post("races", json={}, headers={"Origin": lab.address[:-1]}).status_code == 200


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("runs", {"population": 501}, 422, "population"),
        ("runs", {"generations": 10**6}, 422, "generations"),
        ("runs", {"mutation_rate": 3}, 400, "mutation_rate"),
        ("runs", {"family": "os:getcwd"}, 400, "unknown family"),
        ("runs", {"experiment": "coevolution"}, 400, "unknown experiment"),
        ("runs", {"lists": "primel", "sample": 10**6}, 422, "sample"),
        ("runs", {"experiment": "mastermind", "hard": True}, 400, "turn Hard mode off"),
        ("runs", {"answers": "words.txt"}, 422, "answers"),
        ("runs/%2e%2e/control", {"action": "resume"}, 404, "no such run"),
        ("hint", {"rows": ["x" * 9000]}, 413, "at most 8192 bytes"),
    ],
)
def test_limits_are_enforced_with_a_reason(lab, path, body, status, message):
    reply = lab.api.post(path, json=body)
    assert reply.status_code == status and message in reply.json()["detail"]


def test_a_solver_is_a_listed_name_and_never_a_path(lab, finished):
    assert lab.api.post("races", json={"solver": str(finished.folder)}).status_code == 404


def test_the_secret_stays_on_the_server(lab):
    race = lab.api.post("races", json={"mode": "chosen", "word": "joker"})
    moved = lab.api.post(f"races/{race.json()['key']}", json={"guess": "crane"})
    assert "joker" not in race.text + moved.text and "salet" not in moved.text


def test_the_arena_shows_each_agent_s_own_game(lab, finished):
    shutil.copytree(finished.folder, lab.runs / "from the shell")
    shown = lab.api.get("runs/from the shell/generations/2", params={"word": "aback"}).json()
    for genes, rows in zip(shown["genes"], shown["arena"]["boards"], strict=True):
        genome = evolve.Genome(
            family="classic", genes=dict(zip(shown["gene_names"], genes, strict=True))
        )
        path = evolve.tree(genome, game=finished.game, targets=["aback"])["aback"]
        assert [guess for guess, _ in rows] == path[: finished.rules.turns]


def test_the_lab_never_imports_a_run_s_code(lab, finished):
    folder = Path(shutil.copytree(finished.folder, lab.runs / "with-code"))
    (folder / "experiment.toml").write_text('features = ["mine:feature"]')
    assert "never imports" in lab.api.post("runs/with-code/control", json={"action": "step"}).text


@pytest.mark.slow
def test_runs_are_limited_and_survive_a_killed_server(lab):
    names = [lab.api.post("runs", json=SETTINGS | {"pace": 10}).json()["name"] for _ in range(2)]
    assert lab.api.post("runs", json=SETTINGS).status_code == 429
    wait_for(lambda: all(lab.api.get(f"runs/{name}").json()["generations"] for name in names))
    lab.stop()
    lab.start()
    wait_for(lambda: all(lab.api.get(f"runs/{n}").json()["state"] == "paused" for n in names))
    for name in names:
        assert "This run's champion" in lab.api.get(f"runs/{name}").json()["outcome"]
        lab.api.get(f"runs/{name}/champion.json").raise_for_status()
    lab.api.post(f"runs/{names[0]}/control", json={"action": "resume"}).raise_for_status()
    unbroken = evolve.run(report=False, **SETTINGS)
    assert_same_run(continue_run(lab.runs / names[1], {}, report=False), unbroken)
    wait_for(lambda: lab.api.get(f"runs/{names[0]}").json()["state"] == "finished")
    assert_same_run(evolve.Run(lab.runs / names[0]), unbroken)


def test_a_repeated_move_costs_no_turn(lab):
    key = lab.api.post("races", json={"mode": "chosen", "word": "joker"}).json()["key"]
    for _ in range(2):
        assert (
            len(lab.api.post(f"races/{key}", json={"guess": "crane", "row": 0}).json()["rows"]) == 1
        )


def test_all_that_the_page_offers_has_its_description(lab):
    catalog = lab.api.get("catalog").json()
    assert set(wording.SOLVERS) == set(solver_names())
    assert set(wording.FAMILIES) == set(catalog["families"])
    assert all(catalog["descriptions"]["algorithm"][name] for name in catalog["algorithms"])


def row_of(lab, name):
    return next(row for row in lab.api.get("runs").json()["runs"] if row["name"] == name)


@pytest.mark.parametrize("content", [b"nonsense" * 1000, b""], ids=len)
def test_a_damaged_run_is_called_so(lab, finished, content):
    folder = Path(shutil.copytree(finished.folder, lab.runs / f"broken-{len(content)}"))
    (folder / "run.sqlite").write_bytes(content)
    status = lab.api.get(f"runs/{folder.name}").json()
    assert status["state"] == "damaged" and "run.sqlite" in status["error"]
    assert row_of(lab, folder.name)["state"] == "damaged"
    (folder / "run.sqlite").write_bytes(b"")
    (folder / "champion.json").unlink()
    assert lab.api.get(f"runs/{folder.name}").json()["state"] == "empty"
    (folder / "run.sqlite").unlink()
    assert lab.api.get(f"runs/{folder.name}").json()["state"] == "paused"


def test_damage_in_the_middle_shows_in_the_list(lab, finished):
    folder = Path(shutil.copytree(finished.folder, lab.runs / "wormy"))
    assert row_of(lab, "wormy")["state"] == "finished"
    with closing(sqlite3.connect(folder / "run.sqlite")) as store, store:
        store.execute("UPDATE generations SET born = 0 WHERE number = 2")
    assert row_of(lab, "wormy")["state"] == "damaged"


def test_a_run_without_its_settings_file_is_listed_and_resumes(lab, finished):
    folder = Path(shutil.copytree(finished.folder, lab.runs / "bare"))
    (folder / "experiment.toml").unlink()
    assert row_of(lab, "bare")["score"] == finished.summary["champion"]["mean"]
    assert lab.api.get("runs/bare").json()["state"] == "finished"
    assert lab.api.get("runs/bare/generations/1").json()["arena"]["boards"]
    assert evolve.resume(folder, generations=6, report=False).generations == 6


@pytest.mark.parametrize("algorithm", ["cma-es", "no-selection", "random"])
def test_a_curve_ends_at_its_run_s_score(lab, small, algorithm):
    settings = small | {"generations": None, "evaluations": 150, "algorithm": algorithm}
    run = evolve.run("classic", out=lab.runs / f"curve-{algorithm}", report=False, **settings)
    (curve,) = lab.api.get("overlay", params={"run": run.folder.name}).json()["curves"]
    assert curve["points"][-1] == [150, pytest.approx(run.summary["champion"]["mean"])]


def test_a_kept_race_outlasts_its_solver(lab, finished):
    folder = Path(shutil.copytree(finished.folder, lab.runs / "rival"))
    wanted = {"solver": "run:rival", "mode": "chosen", "word": "joker"}
    key = lab.api.post("races", json=wanted).json()["key"]
    begun = lab.api.post(f"races/{key}", json={"guess": "crane"}).json()
    path = evolve.tree(folder, targets=["joker"], game=evolve.load_game())["joker"]
    shutil.rmtree(folder)
    assert lab.api.get(f"races/{key}").json() == begun
    ended = lab.api.post(f"races/{key}", json={"guess": "joker"}).json()
    assert [row["guess"] for row in ended["solver_rows"]] == path[:6]


@pytest.mark.slow
@pytest.mark.parametrize("lists", wording.LISTS)
def test_the_form_takes_away_just_what_would_be_refused(lists):
    choices = {"nsga2": {"algorithm": "nsga2"}, "boss": {"boss": 0.8}, "hard": {"hard": True}}
    for choice, settings in choices.items():
        is_refused = choice in new_runs.unsuited_to(lists)
        with pytest.raises(evolve.EvolveError) if is_refused else nullcontext():
            new_runs.wanted_assembly(NewRun(lists=lists, **settings))


def test_a_folder_whose_name_is_not_utf_8_is_listed_and_opens(lab, finished):
    folder = Path(shutil.copytree(finished.folder, lab.runs / os.fsdecode(b"caf\xe9")))
    assert r"run:caf\xe9" in lab.api.get("catalog").json()["solvers"]
    assert lab.api.get("runs/caf%5Cxe9").json()["state"] == "finished"
    assert lab.api.get("runs/caf%5Cxe9/champion.json").status_code == 200
    (folder / "run.sqlite").write_bytes(b"")
    assert r"caf\xe9/run.sqlite is damaged" in lab.api.get("runs/caf%5Cxe9").json()["error"]
    assert "is damaged" in lab.api.get("runs/caf%5Cxe9/generations/0").json()["detail"]
    assert "is damaged" in lab.api.get("overlay", params={"run": r"caf\xe9"}).json()["refused"]


def test_the_list_tells_runs_apart(lab, small):
    run = evolve.run(
        "classic", out=lab.runs / "told", algorithm="cma-es", hard=True, report=False, **small
    )
    assert row_of(lab, "told") == {
        "name": "told",
        "state": "finished",
        "family": "classic",
        "algorithm": "cma-es",
        "game": "its own answers, its own guesses, hard mode",
        "generations": 5,
        "score": run.summary["champion"]["mean"],
        "entropy": run.summary["baseline"]["mean"],
        "best_entropy": run.summary["baseline_from_best_opener"]["mean"],
    }


@pytest.mark.parametrize(
    ("settings", "topic", "words"),
    [
        ({"objective": "solve_rate"}, "Fitness", "the objective solve_rate, negated"),
        ({"loss_penalty": 100}, "Fitness", "a loss counts 100"),
        ({"turns": 4}, "Fitness", "guesses a game (a loss counts 6)"),
        ({"opener": "aback"}, "Play", "opening with ABACK"),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, dict) else "",
)
def test_captions_follow_the_run(lab, small, tmp_path, settings, topic, words):
    run = evolve.run("classic", out=lab.runs / tmp_path.name, report=False, **small | settings)
    status = lab.api.get(f"runs/{tmp_path.name}").json()
    assert words in run.described[topic] and run.described[topic] in status["settings"][topic]
    assert ("weighted 15%" in run.described["Fitness"]) == ("objective" not in settings)
    assert ("Entropy must play so too" in status["cautions"]) == ("opener" in settings)


@pytest.mark.parametrize(
    "settings",
    [
        {"objective": "human_mean", "human_share": 0},
        {"algorithm": "nsga2", "human_share": 0},
        {"games": [{"name": "easy"}]},
        {"human_share": 0},
    ],
    ids="-".join,
)
def test_human_targets_are_named_whenever_they_are_played(lab, small, tmp_path, settings):
    evolve.run("classic", out=lab.runs / tmp_path.name, report=False, **small | settings)
    are_played = settings != {"human_share": 0}
    training = lab.api.get(f"runs/{tmp_path.name}").json()["settings"]["Training"]
    assert ("drawn by the seed" in training) == are_played
    assert (
        bool(lab.api.get("overlay", params={"run": tmp_path.name}).json()["cautions"]) == are_played
    )


def test_a_sample_of_every_word_gets_a_notice(lab, small):
    evolve.run(out=lab.runs / "all-sampled", sample=5000, report=False, **small)
    assert "leaves no word out" in lab.api.get("runs/all-sampled").json()["notices"][0]


def test_a_hint_on_fixed_lists_does_not_need_the_history(tmp_path, monkeypatch):
    monkeypatch.setenv("EVOLVE_HISTORY", "missing.csv")
    server = Lab(tmp_path)
    try:
        hint = server.api.post("hint", json={"rows": ["salet=YGGBB"], "solver": "entropy"}).json()
    finally:
        server.stop()
    assert hint["candidates"] == ["palsy"] and hint["used"] == ["balsa"]
    assert "missing.csv" in hint["used_as_of"]


def test_a_sampled_run_is_not_drawn_against_the_optimum(lab):
    for name, sample in (("whole", None), ("sampled", 20)):
        evolve.run(out=lab.runs / name, sample=sample, population=4, generations=1, report=False)
    assert lab.api.get("runs/whole").json()["marks"]["optimum"] == 7920 / 2315
    sampled = lab.api.get("runs/sampled").json()
    assert sampled["marks"]["optimum"] is None and sampled["references"]["optimum"] == 7920 / 2315


@pytest.mark.parametrize("word", ["crané", "12345"])
def test_a_refusal_names_no_flag(lab, word):
    refused = lab.api.post("compare", json={"solvers": ["entropy"], "word": word}).json()["refused"]
    assert word in refused and ";" not in refused


def test_a_run_with_code_opens_and_says_why_it_cannot_play(lab):
    fixture = Path(__file__).parents[1] / "fixtures/format-1/more/own-code"
    shutil.copytree(fixture, lab.runs / "own-code")
    arena = lab.api.get("runs/own-code/generations/0").json()["arena"]
    assert arena["refused"].endswith("to play it, use a terminal")


@pytest.mark.parametrize(
    ("settings", "labels"),
    [
        ({}, ["entropy", "entropy, best opener"]),
        ({"opener": "aback", "sample": 9}, ["entropy from ABACK, on all words"]),
    ],
    ids=["free", "forced"],
)
def test_the_charts_mark_each_entropy(lab, small, tmp_path, settings, labels):
    evolve.run(out=lab.runs / tmp_path.name, report=False, **small | settings)
    marks = lab.api.get(f"runs/{tmp_path.name}").json()["marks"]["entropies"]
    assert [mark["label"] for mark in marks] == labels


def test_a_boss_run_says_so_and_has_no_optimum(lab, small):
    evolve.run("classic", out=lab.runs / "boss", boss=0.8, report=False, **small)
    status = lab.api.get("runs/boss").json()
    assert "lazy boss" in status["settings"]["Game"] and "lazy boss" in status["outcome"]
    assert status["references"]["optimum"] is None and status["race"]["mode"] == "boss"


@pytest.mark.parametrize(
    ("rows", "places", "explanation"),
    [
        ("crane=BBGBB shaft=BBBBB", [[0, 2], [1, 2]], "A is green in row 1 but grey in row 2,"),
        ("crane=YBBBB cloud=GBBBB", [[0, 0], [1, 0]], "green in row 2, in the same place"),
        ("crane=GBBBB moist=GBBBB", [[0, 0], [1, 0]], "green C in row 1, place 1; green M in"),
        ("speed=BBBYB", [[0, 2], [0, 3]], "In row 1, E is grey in place 3 but yellow in place 4"),
    ],
)
def test_a_clash_is_the_tiles_that_disagree(lab, rows, places, explanation):
    reply = lab.api.post("hint", json={"rows": rows.split()}).json()
    assert reply["clash"] == places and explanation in reply["refused"]
