"""The plainest charts of a run: its fitness, genes and diversity, and its champion's guesses."""

from evolve.analysis.figures import score_figures
from evolve.analysis.figures.charts import chart
from evolve.analysis.figures.parts import generation_axis, marker_for, panel_grid, some_generations
from evolve.analysis.figures.style import BLUE, GREEN, GREY, RED, Figure, colour_of
from evolve.analysis.frames.run_frames import Run

_MEDIAN = 0.5
_BANDS = ((0.05, 0.95), (0.25, 0.75))  # the quantiles around the middle 90% and 50%


@chart("The best and the median agent of each generation.")
def fitness(run: Run) -> Figure:
    """Draw the best and the median fitness against entropy's."""
    history = run.history
    marker = marker_for(len(history))
    figure = Figure()
    axes = figure.subplots()
    axes.plot(history["generation"], history["best_fitness"], marker=marker, label="best")
    axes.plot(history["generation"], history["median_fitness"], marker=marker, label="median")
    entropy = run.references["entropy"]["fitness"]
    axes.axhline(entropy, color=colour_of("entropy"), linestyle="--", label="entropy")
    sample = run.experiment.sample
    targets = f"a fresh sample of {sample} words" if sample else "the training words"
    meaning = (run.experiment.objective or "mean cost").rpartition(":")[2]
    axes.set(ylabel=f"Fitness ({meaning}; lower is better)", title=f"Fitness on {targets}")
    generation_axis(axes)
    axes.legend()
    return figure


@chart("Each gene over time; a band that narrows is being selected.")
def genes(run: Run) -> Figure:
    """Draw each gene's distribution over time."""
    names = list(run.genes.index)
    agents = run.agents(some_generations(run), normalised=True)
    by_generation = agents.groupby("generation")[names]
    medians = by_generation.quantile(_MEDIAN)
    bands = [(by_generation.quantile(low), by_generation.quantile(high)) for low, high in _BANDS]
    figure, panels = panel_grid(len(names))
    for axes, name in zip(panels, names, strict=True):
        for lows, highs in bands:
            axes.fill_between(medians.index, lows[name], highs[name], color=BLUE, alpha=0.2, lw=0)
        axes.plot(medians.index, medians[name], color=BLUE)
        axes.set_title(name.replace("_", " "), fontsize=9)
        if bound := run.genes_at_bounds.get(name):
            note = f"{bound.share:.0%} end at {bound.value:g}, its bound"
            axes.text(
                0.97, 0.95, note, transform=axes.transAxes, color=RED, size=8, ha="right", va="top"
            )
    figure.supxlabel("Generation", fontsize=10)
    title = "Genes: median, middle 50% and 90%."
    has_weights = run.genes["phase"].notna().any()
    if has_weights:
        title += " Weights are normalised."
    figure.suptitle(title, fontsize=11)
    return figure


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
    return score_figures.histograms([run.summary["champion"], run.summary["baseline"]])
