import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy import stats

import evolve
from evolve.analysis.tables import save_csv


def test_a_run_folder_holds_its_tables_figures_and_a_self_contained_page(finished):
    names = {path.stem for path in (finished.folder / "figures").glob("*.png")}
    assert names == {"drift", "fitness", "genes", "diversity", "histogram", "lineage"}
    pd.testing.assert_frame_equal(
        pd.read_csv(finished.folder / "generations.csv"), finished.history
    )
    page = (finished.folder / "report.html").read_text()
    assert re.findall(r'(?:src|href)="(.{10})', page) == ["data:image"] * 6
    assert "training words" in page


def test_the_animation_has_a_frame_for_each_generation(finished, cli):
    shutil.copytree(finished.folder, "copy")
    assert cli("report", "copy", "--animate").status == 0
    with Image.open("copy/figures/drift.gif") as gif:
        assert gif.n_frames == 5


def test_users_text_stays_text(small):
    run = evolve.run(**small | {"generations": 1, "name": "<script>$x^$</script>"})
    assert "<script>" not in (run.folder / "report.html").read_text()
    save_csv(pd.DataFrame({"name": ["=1+1"], "gap": [-3]}), Path("table.csv"))
    assert Path("table.csv").read_text() == "name,gap\n'=1+1,-3\n"


def test_normalised_weights_keep_their_ratios(finished):
    weights = finished.genes.index[finished.genes.phase.notna()]
    raw, scaled = finished.agents()[weights], finished.agents(normalised=True)[weights]
    assert np.allclose(scaled.abs().sum(axis=1), 1)
    assert np.allclose(scaled.mul(raw.abs().sum(axis=1), axis=0), raw)


def test_the_paired_interval_matches_an_ordinary_bootstrap():
    comparison = evolve.compare("most-parts")
    (row,), paths = comparison.rows, comparison.scores[0].paths
    differences = comparison.scores[0].costs - comparison.entropy.costs
    expected = stats.bootstrap([differences], np.mean, n_resamples=2000, method="percentile", rng=0)
    paired = row["versus_entropy"]
    assert paired["interval"] == pytest.approx(list(expected.confidence_interval), abs=0.004)
    assert (row["gap_to_optimum"], paired["mean"]) == (29, pytest.approx(-71 / 2315))
    word, difference = next(iter(paired["better_on"].items()))
    assert len(paths[word]) - len(comparison.entropy.paths[word]) == difference == differences.min()
