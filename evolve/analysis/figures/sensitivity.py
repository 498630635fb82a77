"""How much each of a champion's genes matters: its fitness as that one moves."""

import logging
from itertools import islice

import numpy as np

from evolve.analysis.figures.charts import chart
from evolve.analysis.figures.parts import panel_grid
from evolve.analysis.figures.style import BLUE, Figure, colour_of
from evolve.analysis.frames.run_frames import Run
from evolve.errors import EvolveError

_STEPS = 9

logger = logging.getLogger(__name__)


@chart("A gene with a flat line does not matter to the champion.")
def sensitivity(run: Run) -> Figure | None:
    """Draw the fitness on all training words across each gene's range, the others held still.

    A sweep is the champion with one gene set to each of several values.
    """
    try:
        problem = run.problem()
    except EvolveError as error:
        logger.warning("There is no figure of sensitivity, which has to play: %s", error)
        return None
    champion = problem.representation.read(run.champion.genes)
    sweeps = list(problem.representation.sweeps(champion, _STEPS))
    if not sweeps:
        return None
    genomes = [champion, *(genome for sweep in sweeps for genome in sweep.genomes)]
    fitnesses = [measures["fitness"] for measures in problem.objective.measure(genomes)]
    of_champion, *of_variants = fitnesses
    bottom = min(fitnesses)
    # The worst tenth is cut off, or it would flatten every other line.
    top = max(float(np.quantile(of_variants, 0.9)), of_champion + 0.001)
    remaining = iter(of_variants)
    figure, panels = panel_grid(len(sweeps))
    for axes, sweep in zip(panels, sweeps, strict=True):
        of_sweep = islice(remaining, len(sweep.values))
        points = sorted([(sweep.own, of_champion), *zip(sweep.values, of_sweep, strict=True)])
        axes.plot(*np.transpose(points), ".-", color=BLUE, lw=1)
        axes.plot(sweep.own, of_champion, "*", ms=11, color=colour_of("champion"), clip_on=False)
        axes.set_ylim(bottom - 0.08 * (top - bottom), top)
        axes.set_title(sweep.name.replace("_", " "), fontsize=9)
    figure.suptitle("The champion's fitness as one gene moves; lower is better", fontsize=11)
    figure.supxlabel(
        "The gene's value. The star is the champion, and all panels have one scale.", fontsize=10
    )
    return figure
