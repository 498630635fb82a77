"""How much each of a champion's genes matters: the change in its fitness as that one moves."""

import logging
import math
from itertools import islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from evolve.agents.genomes.representation import Sweep
from evolve.analysis.figures.charts import chart
from evolve.analysis.figures.parts import fit_labels, head_panels, label_panel, panel_grid
from evolve.analysis.figures.style import BLUE, GREEN, INK, PURPLE, Figure, colour_of
from evolve.analysis.frames.gene_effects import selection_note, shown_genes
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.frames.size_curves import SizeCurve, size_curves
from evolve.errors import EvolveError
from evolve.runs.building.assembly import Assembly

_STEPS = 9
_ENDS = (  # a curve has so many genes that each is played only at the two ends of its range
    {"marker": "v", "color": PURPLE, "label": "one gene at the bottom of its range"},
    {"marker": "^", "color": GREEN, "label": "one gene at the top of its range"},
)
_BASE_PLACE = -1.3  # a little apart from the sizes, which are at 0, 1, 2...
_LEAST_CHANGE = 0.001  # worth a tick: about two guesses over all the answers

Changes = dict[str, list[float]]  # by gene: in fitness, for each genome of its sweep

logger = logging.getLogger(__name__)


@chart(
    "How the champion's fitness changes as one gene moves and the others stay. A gene whose "
    "marks stay at zero does not matter to it. Genes that vary with size share a panel, where any "
    "gene marked “base” acts at every size."
)
def sensitivity(run: Run) -> Figure | None:
    """Draw the change in fitness on all training words, with a panel for each curve or other gene.

    A sweep is the champion with one gene set to each of several values.
    """
    if run.acting_genes.empty:
        return None
    try:
        assembly = run.assembly()
    except EvolveError as error:
        logger.warning("There is no figure of sensitivity, which has to play: %s", error)
        return None
    representation = assembly.representation
    champion = representation.read(run.champion.genes)
    acting = list(run.acting_genes.index)
    curves = size_curves(run.experiment.family, acting)
    in_curves = {gene for curve in curves for gene in curve.members}
    coarse = [each for each in representation.sweeps(champion, 2) if each.name in in_curves]
    left_out = set(run.genes.index) - set(shown_genes(run))
    fine = [each for each in representation.sweeps(champion, _STEPS) if each.name not in left_out]
    if not coarse and not fine:
        return None
    changes = _changes(assembly, champion, [*coarse, *fine])
    at_ends = {sweep.name: change for sweep, change in zip(coarse, changes, strict=False)}
    free_curves = [curve for curve in curves if at_ends.keys() & curve.members]

    figure, panels = panel_grid(len(free_curves) + len(fine))
    for axes, curve in zip(panels, free_curves, strict=False):
        _over_size(axes, curve, at_ends)
    for axes, sweep, change in zip(
        panels[len(free_curves) :], fine, changes[len(coarse) :], strict=True
    ):
        _over_range(axes, sweep, change)
    _share_a_scale(panels, [each for change in changes for each in change])
    title = "The champion's fitness as one gene moves, on one logarithmic scale."
    head_panels(figure, f"{title} {selection_note(run)}")
    figure.supylabel("Change in fitness (up is worse)", fontsize=10, x=0.1 / figure.get_figwidth())
    return figure


def _changes(assembly: Assembly, champion: Any, sweeps: list[Sweep]) -> list[list[float]]:
    """Return how much worse than the champion each genome of each sweep is."""
    genomes = [champion, *(genome for sweep in sweeps for genome in sweep.genomes)]
    own, *others = (measures["fitness"] for measures in assembly.objective.measure(genomes))
    remaining = (fitness - own for fitness in others)
    return [list(islice(remaining, len(sweep.genomes))) for sweep in sweeps]


def _over_size(axes: Axes, curve: SizeCurve, at_ends: Changes) -> None:
    frozen = [math.nan, math.nan]
    by_size = np.array([at_ends.get(gene, frozen) for gene in curve.genes.values()])
    places = list(range(len(by_size)))
    ticks: dict[float, str] = dict(zip(places, curve.genes, strict=True))
    for end, look in enumerate(_ENDS):
        style: dict[str, Any] = {**look, "ms": 4, "lw": 1}
        axes.plot(places, by_size[:, end], **style)
        if curve.base and curve.base in at_ends:
            axes.plot(_BASE_PLACE, at_ends[curve.base][end], **style)
            ticks[_BASE_PLACE] = "base"
    axes.set_xticks(list(ticks), list(ticks.values()))
    fit_labels(axes, len(ticks))
    across = "Bucket size that the gene rises to" if curve.is_cost else curve.size_is
    label_panel(axes, curve.name, across)


def _over_range(axes: Axes, sweep: Sweep, changes: list[float]) -> None:
    points = sorted([(sweep.own, 0), *zip(sweep.values, changes, strict=True)])
    axes.plot(*np.transpose(points), ".-", color=BLUE, lw=1)
    colour = colour_of("champion")
    axes.plot(sweep.own, 0, "*", ms=11, color=colour, clip_on=False, label="the champion")
    label_panel(axes, sweep.name, across="The gene's value")


def _share_a_scale(panels: list[Axes], changes: list[float]) -> None:
    """Give each tenfold change the same room, or the worst gene would flatten every other."""
    largest = max(*map(abs, changes), _LEAST_CHANGE)
    top = 10.0 ** math.ceil(math.log10(largest))
    tenfolds = [top / 1000, top / 100, top / 10, top]
    ticks = [tick for tick in tenfolds if tick >= _LEAST_CHANGE]
    smallest = ticks[0]
    lowest = min(0, *changes)
    ticks = [0, *ticks, *(-tick for tick in ticks if -tick >= lowest)]
    for axes in panels:
        axes.axhline(0, color=INK, lw=0.5)
        axes.set_yscale("symlog", linthresh=smallest, linscale=0.7)
        axes.set_yticks(ticks, [f"{tick:+g}" if tick else "0" for tick in ticks])
        axes.set_yticks([], minor=True)
        axes.set_ylim(2 * lowest - 0.4 * smallest, 2 * largest)
