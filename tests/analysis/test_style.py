"""Figures look the same whatever the user's settings, and show names in any script."""

import io
import warnings

import matplotlib as mpl
import pytest
from matplotlib.text import Text

import evolve
from evolve.analysis.figures import fonts, score_figures
from evolve.analysis.figures.drift_figures import drift_animation
from evolve.analysis.reports.study_report import study_drawings

SETTINGS = {
    "axes.formatter.use_mathtext": True,
    "text.usetex": True,
    "font.family": "serif",
    "font.size": 30,
    "axes.facecolor": "black",
    "axes.unicode_minus": False,
    "xtick.labelsize": 20,
    "savefig.bbox": "tight",
    "savefig.transparent": True,
}
NO_FONT_HAS = "\U000e0fff"  # which is unassigned


def saved(figure):
    image = io.BytesIO()
    figure.savefig(image, format="png")
    return image.getvalue()


def texts_of(figure):
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # Matplotlib warns of each box that it draws
        saved(figure)
    return {text.get_text().strip() for text in figure.findobj(Text)}


def test_the_user_s_settings_change_no_figure(finished):
    def images():
        figures = evolve.figures(finished)
        return [saved(figures["fitness"]), saved(figures["drift"]), drift_animation(finished)]

    usual = images()
    with mpl.rc_context(SETTINGS):
        assert images() == usual
        assert mpl.rcParams["text.usetex"]


@pytest.mark.parametrize("name", ["交叉なし" * 12, f"a{NO_FONT_HAS}"])
def test_an_arm_s_name_is_drawn_or_else_its_number(name, caplog):
    settings = {"lists": "mini-nerdle", "population": 4, "human_share": 0}
    plan = {"seeds": 1, "evaluations": 8, "settings": settings, "arms": {"ga": {}, name: {}}}
    study = evolve.study(plan | {"problems": {name: {}}}, workers=1, report=False)
    drawings = study_drawings(study)
    for drawing in (drawings["arms"], drawings["convergence"]):
        texts = texts_of(drawing.draw())
        if fonts.can_draw(name):
            assert any(text.startswith(name[:4]) for text in texts)
        else:
            assert {"arm 2", "problem 1"} <= texts and f"arm 2 is {name}" in drawing.caption
    assert caplog.text.count("No installed font") == (not fonts.can_draw(name))


def test_other_text_without_a_font_gets_a_number(caplog):
    rows = evolve.compare("entropy", game=evolve.load_game("mini-nerdle")).scores
    row = rows[0].as_dict() | {"solver": f"runs/{NO_FONT_HAS}"}
    row["versus_entropy"] = {"mean": 0, "interval": [0, 0]}
    assert "runs/#1" in texts_of(score_figures.comparison([row]))
    assert f"#1 is {NO_FONT_HAS}" in caplog.text
