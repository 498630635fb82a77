"""Bringing a new assembly to where a stored run left off.

The user's code may remember anything, even objects that cannot be stored. But seeded code that is
told the same fitnesses asks for the same genomes, so it is taken through the run again.
"""

from pathlib import Path

from evolve.errors import EvolveError
from evolve.runs.building.assembly import Assembly
from evolve.runs.storage.opening import has_store, reading
from evolve.search.evolution import Generation


def catch_up(folder: Path, assembly: Assembly, most: int | None = None) -> Generation | None:
    """Go through the stored generations, or the first `most`, and return the last of them."""
    if not has_store(folder):
        return None
    evolution = assembly.evolution
    breeders = assembly.user_breeders
    last = None
    with reading(folder) as store:
        if not breeders and not evolution.must_recall:
            return store.last()
        for stored in store.generations(0, min(len(store), most or len(store))):
            if breeders and stored.number >= evolution.rules_since:
                last = evolution.replay(last, stored)
            else:
                evolution.recall(stored)
                last = stored
            if last is None:
                raise EvolveError(
                    f"{folder}: generation {stored.number} now comes out otherwise. The code of "
                    f"{', '.join(map(repr, breeders))}, or a value or a package that it uses, has "
                    "changed since the run began, or it has a random generator that is not "
                    "seeded. Undo the change, or start a new run"
                )
    return last
