"""What the drift, fitness, genes and sensitivity of a run show."""

import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import evolve
from evolve.analysis.figures.drift_figures import drift, drift_animation
from evolve.analysis.figures.run_figures import fitness, genes
from evolve.analysis.figures.sensitivity import sensitivity
from evolve.analysis.figures.style import render
from evolve.analysis.frames.size_curves import size_curves, without_sizes
from evolve.search.objective import Objective
from tests.helpers import genes_of


@pytest.fixture(scope="module")
def overlap(small, tmp_path_factory):
    settings = small | {"generations": 12, "family": "overlap", "human_share": 0}
    frozen = {"letter_overlap*": 0, "split_seeking_at_5": 0}
    return evolve.run(out=tmp_path_factory.mktemp("run"), report=False, frozen=frozen, **settings)


def panels_of(figure):
    return {axes.get_title("left"): axes for axes in figure.axes}


def heights_of(axes, label):
    return next(line.get_ydata() for line in axes.lines if line.get_label() == label)


@pytest.mark.parametrize(
    ("family", "curves", "others"),
    [("overlap", 16, 4), ("contents", 10, 2), ("phased", 4, 8), ("curve", 2, 4), ("classic", 0, 8)],
)
def test_each_gene_is_in_one_curve_or_alone(family, curves, others):
    names = [gene.name for gene in genes_of(family)]
    found = size_curves(family, names)
    alone = without_sizes(names, found)
    assert (len(found), len(alone)) == (curves, others)
    assert sorted(alone + [gene for curve in found for gene in curve.members]) == sorted(names)


@pytest.mark.parametrize("family", ["classic", "curve", "mine"])
def test_a_users_features_make_no_curve(family):
    names = [f"vowel_at_{n}" for n in (3, 5, 10, 25, 30, 100, 120, "all")]
    assert size_curves(family, ["vowel", "my_rise_to_2", *names]) == []


def test_a_cost_curve_sums_its_rises():
    names = [gene.name for gene in genes_of("curve")]
    opener, _ = size_curves("curve", names)
    heights = opener.heights(pd.DataFrame([dict.fromkeys(names, 0.5)])).iloc[0]
    assert (heights["1"], heights["2"], heights["6"], heights["all"]) == (0, 0.5, 2, 4.5)


def test_genes_draws_the_champions_weight_at_each_size(overlap):
    panels = panels_of(genes.draw(overlap))
    own = overlap.champion.genes
    total = sum(abs(value) for name, value in own.items() if name != "commit_threshold")
    sizes = (3, 5, 10, 25, 100, "all")
    weights = [(own["answer_bias"] + own[f"answer_bias_at_{size}"]) / total for size in sizes]
    assert len(panels) == 20
    assert list(heights_of(panels["answer bias"], "the champion")) == pytest.approx(weights)
    assert panels["commit threshold"].get_xlabel() == "Generation"


def test_sensitivity_plays_few_genomes_and_leaves_out_frozen_genes(overlap, monkeypatch):
    played = []
    measure = Objective.measure

    def counting(self, genomes):
        played.extend(genomes)
        return measure(self, genomes)

    monkeypatch.setattr(Objective, "measure", counting)
    panels = panels_of(sensitivity.draw(overlap))
    assert len(played) <= 300
    assert len(panels) == 19 and "letter overlap" not in panels
    assert len({axes.get_ylim() for axes in panels.values()}) == 1
    lowered = heights_of(panels["split seeking"], "one gene at the bottom of its range")
    assert np.isnan(lowered).tolist() == [False, True, False, False, False, False]

    assembly = overlap.assembly()
    own = overlap.champion.genes
    pair = [assembly.representation.read(each) for each in (own, own | {"answer_bias_at_10": -1})]
    before, after = (each["fitness"] for each in assembly.objective.measure(pair))
    lowered = heights_of(panels["answer bias"], "one gene at the bottom of its range")
    assert lowered[2] == pytest.approx(after - before)


def test_drift_holds_the_whole_journey_and_entropy_on_one_pair_of_axes(overlap):
    journey, close_up = drift.draw(overlap).axes
    means = overlap.measures([0, 11])["mean"]
    left, right = journey.get_xlim()
    assert left < overlap.references["entropy"]["mean"] < right
    assert left < means.min() and means.max() < right
    near_left, near_right = close_up.get_xlim()
    assert near_left < overlap.measures([11])["mean"].median() < near_right
    assert near_right - near_left < (right - left) / 2


def test_drift_does_not_magnify_a_tiny_lead():
    run = evolve.run(report=False)
    lead = run.entropies["entropy, best opener"]["mean"] - run.summary["champion"]["mean"]
    for axes in drift.draw(run).axes:
        left, right = axes.get_xlim()
        assert axes.get_xscale() == "linear" and 0 < lead < 0.04 * (right - left)
    assert len(genes.draw(run).axes) == 4


class Thousand(evolve.Family):
    """Only two of its genes do anything."""

    genes = 1000

    def score(self, genome, options):
        return genome[417] * genome[902] * options["buckets"]


class Hundred(evolve.Family):
    genes = 100

    def score(self, genome, options):
        return np.sign(genome).prod() * options["buckets"]


def test_no_more_than_sixteen_genes_get_a_panel(small):
    run = evolve.run(family=Hundred, report=False, **small)
    assert len(genes.draw(run).axes) == 16


def test_of_many_genes_only_those_that_matter_most_are_shown(small):
    run = evolve.run(family=Thousand, report=False, **small)
    for each in (genes, sensitivity):
        figure = each.draw(run)
        assert list(panels_of(figure)) == ["gene 417", "gene 902"]
        assert "Of 1,000 genes" in figure.get_suptitle()


def test_a_run_of_one_generation_has_every_figure(small):
    run = evolve.run(**small | {"generations": 1, "family": "contents"}, report=False)
    for each in (drift, fitness, genes, sensitivity):
        assert render(each.draw(run), "png", dpi=30).startswith(b"\x89PNG")
    assert Image.open(io.BytesIO(drift_animation(run))).n_frames == 1
