"""What a run's summary tells a newcomer."""

import subprocess
import sys

import pytest

import evolve
from evolve.analysis.frames.gene_effects import gene_sentences
from evolve.analysis.frames.reliance import reliance
from evolve.analysis.run_overview import bounds_warning
from evolve.analysis.run_story import other_openers, run_story
from tests import oracle

WEIGHTS = ["*_frequency", "*_bias", "split_*", "unique_*"]  # without them, games are lost


def test_the_summary_leads_with_a_verdict_and_keeps_many_genes_off_the_screen(cli):
    brief = ["--set=population=6", "--set=generations=2"]
    printed = cli("run", "overlap", *brief, "--no-report", "--out", "run")
    summary = evolve.Run("run").summary
    verdict = printed.out.splitlines()[0]
    assert verdict.startswith("This run's champion") and verdict.endswith(".")
    assert f"{summary['champion']['mean']:.4f}" in verdict
    assert "entropy at its best 3.4320" in printed.err
    assert "_at_" not in printed.out and "bound" not in printed.out


def test_the_first_run_is_basic_and_says_that_it_all_but_ties(cli):
    printed = cli("run", "--no-report", "--out", "run")
    run = evolve.Run("run")
    assert run.champion.genes == evolve.run(report=False).champion.genes
    assert list(run.genes.index) == [
        "positional_frequency",
        "split_seeking",
        "common_word_bias",
        "commit_threshold",
    ]
    roles = ["champion", "baseline", "baseline_from_best_opener", "baseline_from_same_opener"]
    assert [run.summary[role]["total"] for role in roles] == [7941, 8020, 7945, 7951]
    assert run.history["median_fitness"][0] > 3.55
    assert "all but ties with entropy from its best opener" in printed.out.splitlines()[0]
    assert "evolve run" not in printed.out


def test_a_run_without_a_report_never_imports_matplotlib():
    arguments = ["run", "--no-report", "--set=generations=1"]
    command = [sys.executable, "-X", "importtime", "-m", "evolve", *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "pandas" in imports and "matplotlib" not in imports


def test_split_seeking_alone_is_most_parts():
    genes = dict.fromkeys(["positional_frequency", "common_word_bias", "commit_threshold"], 0)
    alone = evolve.Genome(family="basic", genes=genes | {"split_seeking": 0.3})
    assert evolve.tree(alone) == evolve.tree("most-parts")
    with pytest.raises(evolve.EvolveError, match="'split_seeking' must be 0 to"):
        evolve.run(ranges={"split_seeking": [-1, 1]})


def test_a_hint_of_basic_is_each_gene_times_its_share():
    genes = {"positional_frequency": 0.5, "split_seeking": 2, "common_word_bias": 0}
    solver = evolve.Genome(family="basic", genes=genes | {"commit_threshold": 1})
    hint = evolve.hint("salet=BBBBB", solver=solver)
    best = hint.suggestions[0]
    most = evolve.hint("salet=BBBBB", solver="most-parts").suggestions[0].word
    buckets = [len(oracle.bucket_sizes(word, hint.candidates)) for word in (best.word, most)]
    letters = oracle.letter_features(best.word, hint.candidates, 0)
    assert best.genes["split_seeking"] == pytest.approx(2 * buckets[0] / buckets[1])
    assert best.genes["positional_frequency"] == pytest.approx(
        0.5 * letters["positional_frequency"], abs=1e-6
    )


def test_the_report_says_what_became_of_each_gene():
    run = evolve.run(population=20, generations=6, report=False)
    sentences = gene_sentences(run)
    assert [sentence.split()[0] for sentence in sentences] == list(run.genes.index)
    without = evolve.Genome(family="basic", genes=run.champion.genes | {"split_seeking": 0})
    whole, lesser = evolve.compare(run, without).scores
    assert " rose from " in sentences[1]
    assert "At 0, the low end of its range" in sentences[1]
    assert f"{lesser.mean - whole.mean:.3f} more guesses" in sentences[1]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"human_share": 0.2}, "weighted 20% to words that people choose"),
        ({"human_share": 0, "objective": "worst"}, "the objective worst"),
        ({"human_share": 0, "objective": "solve_rate"}, "solve_rate, negated"),
        ({"human_share": 0, "sample": 20}, "partly luck"),
        ({"human_share": 1}, "on all 2,315 answers"),
        ({"human_share": 0, "holdout": 0.5}, "50% of the answers held out"),
        ({"human_share": 0, "games": [{"hard": True}]}, "Training: the original lists, hard mode"),
        ({"human_share": 0, "loss_penalty": 50, "knockout": WEIGHTS}, "a loss counts 50"),
    ],
)
def test_the_summary_says_why_fitness_is_not_the_mean(settings, cause):
    run = evolve.run("classic", population=4, generations=1, report=False, **settings)
    assert cause in " ".join(run_story(run))


def test_the_summary_is_silent_where_fitness_is_the_mean():
    run = evolve.run(population=4, generations=2, human_share=0, report=False)
    assert "fitness" not in " ".join(run_story(run))


def test_the_verdict_follows_the_stronger_entropy():
    run = evolve.run("overlap", start_from="overlap", population=4, generations=1, report=False)
    assert 7945 < run.summary["champion"]["total"] < 8020
    verdict, _, others, *_ = run_story(run)
    assert "is behind entropy from its best opener" in verdict
    assert others == (
        "Entropy needs 3.4644 from its usual SOARE, and 3.4384 from the champion's CRANE."
    )


def test_the_summary_says_when_the_lead_is_the_opener():
    roles = {"champion": 3.2, "baseline": 3.3, "baseline_from_same_opener": 3.1}
    summary = {role: {"mean": mean, "opener": "trace"} for role, mean in roles.items()}
    summary["baseline"]["opener"] = "soare"
    assert other_openers(summary, evolve.load_game().script).endswith("lead is its opener.")


@pytest.mark.parametrize(("opener", "tried"), [("aback", None), ("@2", 10), ("@12", 12)])
def test_entropy_plays_out_as_many_openers_as_the_agents_unless_one_is_forced(small, opener, tried):
    run = evolve.run(opener=opener, report=False, **small)
    usual = evolve.compare("entropy", game=run.game, opener=None if tried else opener).scores[0]
    assert run.summary["baseline"] == usual.as_dict()
    assert run.summary.get("baseline_from_best_opener", {}).get("openers_tried") == tried
    assert run.references["entropy"]["mean"] == pytest.approx(usual.mean)


def test_reliance_is_what_the_champion_loses_without_an_aspect():
    run = evolve.run("classic", population=4, generations=1, human_share=0, report=False)
    without = evolve.Genome(family="classic", genes=run.champion.genes | {"split_seeking": 0})
    whole, lesser = evolve.compare(run, without).scores
    rise = reliance(run)["how evenly its letters split the words"]
    assert rise == pytest.approx(lesser.mean - whole.mean) and rise > 0


def test_only_ranges_that_the_user_chose_get_a_warning(small):
    wild = small | {"mutation_scale": 10, "mutation_rate": 1, "report": False}
    shipped = evolve.run("classic", **wild)
    assert shipped.genes_at_bounds and bounds_warning(shipped) is None
    assert "Wider ranges" in bounds_warning(
        evolve.run("classic", ranges={"answer_bias": [0, 1]}, **wild)
    )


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
