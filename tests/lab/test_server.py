import shutil
from pathlib import Path

import pytest

import evolve
from evolve.lab import wording
from evolve.solvers.lookup import solver_names
from evolve.workflows.one_run import continue_run
from tests.helpers import assert_same_run, wait_for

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


def test_a_damaged_run_is_called_so(lab, finished):
    folder = Path(shutil.copytree(finished.folder, lab.runs / "broken"))
    (folder / "run.sqlite").write_bytes(b"nonsense" * 1000)
    status = lab.api.get("runs/broken").json()
    assert status["state"] == "damaged" and "run.sqlite" in status["error"]


def test_a_boss_run_says_so_and_has_no_optimum(lab, small):
    evolve.run(out=lab.runs / "boss", boss=0.8, report=False, **small)
    status = lab.api.get("runs/boss").json()
    assert "lazy boss" in status["game"] and "lazy boss" in status["outcome"]
    assert "15% of the fitness" in status["game"]
    assert status["references"]["optimum"] is None and status["race"]["mode"] == "boss"


def test_a_clash_is_the_tiles_that_disagree(lab):
    reply = lab.api.post("hint", json={"rows": ["crane=BBGBB", "shaft=BBBBB"]}).json()
    assert reply["clash"] == [[0, 2], [1, 2]]
