"""A genome as a solver, and which of the loaded functions it plays with."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain, product

from evolve.engine.lexicon import Lexicon
from evolve.engine.policies.base import Policy
from evolve.errors import EvolveError
from evolve.notices import notify
from evolve.solvers.game_settings import GameSettings, with_stored_weights
from evolve.solvers.genome import Genome, StoredScore
from evolve.solvers.scores import play
from evolve.solvers.solver import Solver
from evolve.usercode.code import Code
from evolve.usercode.functions import IN_MEMORY, version_in
from evolve.usercode.loaded import loaded_choices
from evolve.wordle.game import LISTS, Game
from evolve.wordle.loading import named_game


def genome_solver(genome: Genome, name: str, code: Code) -> Solver:
    """Return a genome as a solver that plays with `code`."""
    representation = lru_cache(maxsize=2)(partial(genome.representation, code))

    def make_policy(lexicon: Lexicon) -> Policy:
        reader = representation(lexicon.game)
        return reader.policy(lexicon, [reader.read(genome.genes)])

    def term_names(game: Game, turn: int) -> dict[str, str]:
        return representation(game).term_names(turn)

    return Solver(name, make_policy, genome.opener, genome, term_names)


def solver_with_loaded_code(genome: Genome, name: str, game: Game | None) -> Solver:
    """Return a genome as a solver that plays with its own code, or else with the best loaded."""
    if not genome.playing_references:
        return genome_solver(genome, name, Code())
    return genome_solver(genome, name, genome.user_code() or _choose_code(genome, game))


def _choose_code(genome: Genome, game: Game | None) -> Code:
    """Prefer the code with which the genome repeats its stored score, and say if none does."""
    recorded = {reference: version_in(version) for reference, version in genome.code.items()}
    wanted = {reference: recorded.get(reference) for reference in genome.playing_references}
    choices = list(loaded_choices(wanted))
    chosen = choices[0]
    names = ", ".join(map(repr, wanted))
    is_different = False
    if stored := next(_stored_scores(genome, game), None):
        repeating = next((code for code in choices if _repeats(genome, code, *stored)), None)
        chosen = repeating or chosen
        is_different = repeating is None
    elif genome.score or IN_MEMORY in recorded.values() or (not recorded and len(choices) > 1):
        notify(
            f"This genome plays with the latest code loaded as {names}. There is no stored score "
            "on this game by which to check that it evolved with the same."
        )
    for reference, version in recorded.items():
        if version != IN_MEMORY and reference in chosen and chosen[reference].version != version:
            is_different = True
    if is_different:
        notify(
            f"The code loaded as {names} differs from the code that this genome evolved with, or "
            "reads other values, so it may play differently. A run folder keeps a copy of your "
            "files, for --plugin."
        )
    return chosen


def _stored_scores(genome: Genome, game: Game | None) -> Iterator[tuple[Game, StoredScore]]:
    """Yield the genome's score with the game that it is of, wherever that game can be found."""
    if folder := genome.run_folder():
        from evolve.storage.opening import reading  # and DEAP, which most genomes do without

        with suppress(EvolveError, KeyError), reading(folder) as store:
            facts = store.facts()
            if facts["outcome"] and facts["champion"]["genes"] == genome.genes:
                own = GameSettings.stored_in(folder).load_game()
                own = with_stored_weights(own, facts["experiment"])
                total = facts["outcome"]["champion"]["total"]
                yield own, StoredScore.of(own, facts["experiment"].get("boss"), total)
    if genome.score:
        built_in = (named_game(lists, hard=hard) for lists, hard in product(LISTS, (False, True)))
        for each in chain([game] if game else [], built_in):
            if genome.score.is_of(each):
                yield each, genome.score


def _repeats(genome: Genome, code: Code, game: Game, score: StoredScore) -> bool:
    solver = genome_solver(genome, "genome", code.as_it_was())
    boss = None if score.boss is None else float(score.boss)
    try:
        return play(solver, game, boss=boss).total == score.total
    except EvolveError:  # a namesake may well fail on this game
        return False
