"""The plainest charts of a run: its fitness, genes and diversity, and its champion's guesses."""

from evolve.analysis.figures import score_figures
from evolve.analysis.figures.charts import chart
from evolve.analysis.figures.gene_panels import gene_panels
from evolve.analysis.figures.parts import generation_axis, mark_entropies, marker_for
from evolve.analysis.figures.style import GREEN, GREY, Figure
from evolve.analysis.frames.run_frames import Run
from evolve.analysis.run_overview import score_rows


@chart("The best agent, and the median one of each generation.")
def fitness(run: Run) -> Figure:
    """Draw the best and the median fitness against entropy's."""
    history = run.history
    marker = marker_for(len(history))
    figure = Figure()
    axes = figure.subplots()
    best = history["best_fitness"]
    if run.varying_targets or best.is_monotonic_decreasing:
        axes.plot(history["generation"], best, marker=marker, label="best")
    else:  # its algorithm does not keep the best
        axes.plot(history["generation"], best.cummin(), label="best so far", zorder=3)
    axes.plot(history["generation"], history["median_fitness"], marker=marker, label="median")
    mark_entropies(axes.axhline, run, "fitness")
    targets = run.varying_targets or "the training words"
    meaning = (run.experiment.objective or "mean cost").rpartition(":")[2]
    label = f"Fitness ({meaning}; lower is better)"
    axes.set(ylabel=label, title=f"Fitness on {targets}")
    generation_axis(axes)
    axes.legend()
    return figure


@chart(
    "Each gene over time. A band narrows as the agents come to agree. Only the ratios of weights "
    "matter, so each is shown as its share of them all. Any genes that vary with size are drawn "
    "together, as a curve over size."
)
def genes(run: Run) -> Figure | None:
    """Draw how the population's genes are spread."""
    return None if run.acting_genes.empty else gene_panels(run)


@chart("How alike the agents became.")
def diversity(run: Run) -> Figure:
    """Draw how widely the population is spread."""
    figure = Figure()
    axes = figure.subplots()
    axes.plot(run.history["generation"], run.history["diversity"], color=GREEN, label="population")
    meaning, at_random = run.representation.diversity_is
    axes.axhline(at_random, color=GREY, linestyle="--", label="drawn at random")
    axes.set(ylabel="Diversity", title=f"Diversity: {meaning}")
    axes.set_ylim(bottom=0)
    generation_axis(axes)
    axes.legend()
    return figure


@chart("How many guesses the champion and entropy take on each answer.")
def histogram(run: Run) -> Figure:
    """Draw the champion's guess counts beside entropy's."""
    return score_figures.histograms(score_rows(run.summary, same_opener=False))
