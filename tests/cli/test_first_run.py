"""What a run's summary tells a newcomer."""

import pytest

import evolve
from evolve.analysis.frames.reliance import reliance
from evolve.analysis.run_overview import bounds_warning, run_story

WEIGHTS = ["*_frequency", "*_bias", "split_*", "unique_*"]  # without them, games are lost


def test_the_summary_leads_with_a_verdict_and_keeps_many_genes_off_the_screen(cli):
    brief = ["--set=population=6", "--set=generations=2"]
    printed = cli("run", "overlap", *brief, "--no-report", "--out", "run")
    summary = evolve.Run("run").summary
    verdict = printed.out.splitlines()[0]
    assert verdict.startswith("This run's champion") and verdict.endswith(".")
    assert f"{summary['champion']['mean']:.4f}" in verdict
    assert f"entropy {summary['baseline']['mean']:.4f}" in printed.err
    assert "_at_" not in printed.out and "bound" not in printed.out
    assert "shipped genomes" in printed.out


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"human_share": 0.2}, "20% of its weight"),
        ({"human_share": 0, "objective": "worst"}, "the objective worst"),
        ({"human_share": 0, "objective": "solve_rate"}, "minus the objective"),
        ({"human_share": 0, "sample": 20}, "partly luck"),
        ({"human_share": 1}, "on all 2,315 answers"),
        ({"human_share": 0, "holdout": 0.5}, "held-out"),
        ({"human_share": 0, "games": [{"hard": True}]}, "training games"),
        ({"human_share": 0, "loss_penalty": 50, "knockout": WEIGHTS}, "loss as 50"),
    ],
)
def test_the_summary_says_why_fitness_is_not_the_mean(settings, cause):
    run = evolve.run(population=4, generations=1, report=False, **settings)
    assert cause in " ".join(run_story(run))


def test_the_summary_is_silent_where_fitness_is_the_mean():
    run = evolve.run(population=4, generations=2, human_share=0, report=False)
    assert "fitness" not in " ".join(run_story(run))


def test_the_summary_says_when_the_lead_is_the_opener():
    run = evolve.run("overlap", start_from="overlap", population=4, generations=1, report=False)
    assert run.summary["baseline_from_same_opener"]["total"] == 7960
    assert run_story(run)[1].startswith("The lead is its opener: from CRANE too")


def test_reliance_is_what_the_champion_loses_without_an_aspect():
    run = evolve.run(population=4, generations=1, human_share=0, report=False)
    without = evolve.Genome(family="classic", genes=run.champion.genes | {"split_seeking": 0})
    whole, lesser = evolve.compare(run, without).scores
    rise = reliance(run)["how evenly its letters split the words"]
    assert rise == pytest.approx(lesser.mean - whole.mean) and rise > 0


def test_only_ranges_that_the_user_chose_get_a_warning(small):
    wild = small | {"mutation_scale": 10, "mutation_rate": 1, "report": False}
    shipped = evolve.run(**wild)
    assert shipped.genes_at_bounds and bounds_warning(shipped) is None
    assert "Wider ranges" in bounds_warning(evolve.run(ranges={"answer_bias": [0, 1]}, **wild))


def test_overlap_starts_from_letters_and_names_what_it_leaves(small):
    run = evolve.run(**small | {"family": "overlap"}, start_from="letters", report=False)
    start = run.agents([0]).iloc[0]
    letters = evolve.Genome.load("letters").genes
    assert start.split_seeking == pytest.approx(letters["split_seeking"] / 5, abs=1e-5)
    assert start.letter_overlap == start.split_seeking_at_3 == 0
    assert "unique_letters, commit_turn, win_chance" in " ".join(run.warnings)


def test_a_hint_of_overlap_is_explained_by_its_genes():
    hint = evolve.hint("slate=BBBBB", solver="overlap", top=3)
    scores = [sum(suggestion.genes.values()) for suggestion in hint.suggestions]
    assert scores == sorted(scores, reverse=True)
    assert set(hint.suggestions[0].genes) < set(evolve.Genome.load("overlap").genes)
