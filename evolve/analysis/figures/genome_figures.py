"""Charts that suit one kind of genome alone. A representation lists their names in `figures`."""

from matplotlib.ticker import MaxNLocator, PercentFormatter

from evolve.agents.families.formulas.formula import USES, Formula
from evolve.analysis.figures.charts import chart
from evolve.analysis.figures.parts import (
    generation_axis,
    mark_entropies,
    marker_for,
    some_generations,
)
from evolve.analysis.figures.style import BLUE, GREY, ORANGE, Figure
from evolve.analysis.frames.run_frames import Run


@chart("What each further node of a formula buys.")
def sizes(run: Run) -> Figure | None:
    """Draw the front of cost against size: each formula that no smaller one equals or beats."""
    if run.representation is not Formula:
        return None
    agents = run.measures().drop_duplicates(["size", "cost"])
    best_by_size = agents.groupby("size")["cost"].min()
    front = best_by_size[~best_by_size.cummin().duplicated()]
    entropies = [measures["cost"] for measures in run.entropies.values()]
    figure = Figure()
    axes = figure.subplots()
    axes.scatter(
        agents["size"], agents["cost"], s=8, color=GREY, alpha=0.3, lw=0, label="a formula"
    )
    axes.step(front.index, front, "o-", where="post", color=BLUE, label="the front")
    born = run.measures([run.champion.provenance["generation"]])
    champion = born[born["agent"] == run.champion.provenance["agent"]]
    axes.scatter(
        champion["size"],
        champion["cost"],
        marker="*",
        s=200,
        color=ORANGE,
        zorder=4,
        label="champion",
    )
    mark_entropies(axes.axhline, run, "cost")
    # The smallest formula is usually so bad that it would flatten the rest of the front.
    framed = front.iloc[1:] if len(front) > 1 else front
    low = min(front.min(), *entropies)
    high = max(framed.max(), *entropies)
    margin = max(high - low, 0.002)
    axes.set_ylim(low - 0.1 * margin, high + 0.5 * margin)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel="Size (nodes)", ylabel="Mean cost on the training words")
    axes.set_title("Cost against size, near the front")
    axes.legend(frameon=True, framealpha=1, loc="upper right")
    return figure


@chart("Which inputs spread through the population, and which died out.")
def inputs(run: Run) -> Figure | None:
    """Draw the share of the population that uses each input."""
    if run.representation is not Formula:
        return None
    agents = run.agents(some_generations(run))
    used = [name for name in run.genes.index if name.startswith(USES) and agents[name].any()]
    shares = (agents[used] > 0).groupby(agents["generation"]).mean()
    figure = Figure(figsize=(8.4, 4.2))
    axes = figure.subplots()
    for name in used:
        axes.plot(shares[name], marker=marker_for(len(shares)), label=name.removeprefix(USES))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set(ylim=(-0.02, 1.02), ylabel="Formulas that use it", title="The use of each input")
    generation_axis(axes)
    figure.legend(loc="outside right upper")
    return figure
