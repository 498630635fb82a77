"""The genomes that a run starts from."""

from typing import Any

from evolve.agents.baselines import BASELINES
from evolve.agents.genomes.representation import Representation, Values
from evolve.agents.usercode.code import Code
from evolve.errors import EvolveError, located
from evolve.games.game import Game
from evolve.notices import notify
from evolve.runs.solvers.genome import Genome


def start_genome(entry: Any) -> Genome:
    """Return the genome that an entry of `start_from` names or holds."""
    if isinstance(entry, dict):
        return Genome.parse(entry, "start_from")
    if not isinstance(entry, str) or entry.lower() in BASELINES:
        raise EvolveError(
            f"start_from: {entry!r:.40} has no genes; name a champion, a genome file or a run"
        )
    with located("start_from"):
        return Genome.load(entry)


def start_values(
    entries: list[Any],
    representation: Representation,
    code: Code,
    game: Game,
) -> list[Values]:
    """Return each start as an agent's values, saying what of it the experiment changes."""
    space = representation.space
    starts = []
    for number, entry in enumerate(entries, start=1):
        genome = start_genome(entry)
        place = f"start_from, genome {number}"

        def remark(text: str, place: str = place) -> None:
            notify(f"{place}: {text}.")

        with located(place):
            if missing := set(genome.playing_references) - set(space.playing_references):
                raise EvolveError(f"it uses {min(missing)!r}, which this experiment does not")
            own = genome.representation(code, game)
            starts.append(representation.values_like(own, own.read(genome.genes), remark))
        for difference in genome.differences(space, code):
            remark(difference)
    return starts
