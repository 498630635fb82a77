"""Which charts a run has, and in which order.

To give an algorithm or a kind of genome a chart of its own, write a function under `@chart` in
`algorithm_figures` or `genome_figures`, and add its name to that class's `figures`.
"""

from collections.abc import Iterable

from evolve.analysis.figures import (
    algorithm_figures,
    drift_figures,
    genome_figures,
    population_figures,
    run_figures,
    sensitivity,
    study_figures,
)
from evolve.analysis.figures.charts import Chart
from evolve.analysis.frames.run_frames import Run
from evolve.errors import EvolveError, unknown

_OF_ANY_RUN = [
    drift_figures.drift,
    run_figures.fitness,
    run_figures.genes,
    population_figures.gene_space,
    population_figures.shares,
    run_figures.diversity,
]
_OF_A_CHAMPION = [sensitivity.sensitivity, run_figures.histogram]
# Few readers use these, so a report has them only when they are asked for.
ON_REQUEST = ("gene_space", "shares", "diversity", "lineage")


def charts_of(run: Run) -> list[Chart[Run]]:
    """Return a run's charts. Until it has a champion, they are those of its population alone."""
    of_the_search = _OF_ANY_RUN if run.has_population else [run_figures.fitness]
    if "champion" not in run.summary:
        return list(of_the_search)
    return [*of_the_search, *_OF_A_CHAMPION, *extra_charts(run)]


def extra_charts(run: Run) -> list[Chart[Run]]:
    """Return the charts that a run's algorithm and genome list. An unknown name is passed over."""
    known = vars(algorithm_figures) | vars(genome_figures)
    return [known[name] for name in run.extra_figures if isinstance(known.get(name), Chart)]


def chart_names() -> list[str]:
    """Return the name of every chart that a run or a study may have."""
    modules = (algorithm_figures, genome_figures, study_figures)
    others = [each for module in modules for each in vars(module).values()]
    return [
        each.name for each in (*_OF_ANY_RUN, *_OF_A_CHAMPION, *others) if isinstance(each, Chart)
    ]


def check_figures(listed: Iterable[str]) -> None:
    """Refuse a name in an algorithm's `figures` that is no chart of algorithms."""
    known = [name for name, each in vars(algorithm_figures).items() if isinstance(each, Chart)]
    for name in listed:
        if name not in known:
            raise EvolveError(unknown("figure", str(name), known))
