"""The first guesses that each agent likes best, for it to play out."""

from itertools import chain

import numpy as np

from evolve.arrays import Ints
from evolve.engine.contenders import SplitPolicy, opener_likenesses
from evolve.engine.policy import DescribingPolicy
from evolve.engine.positions import Frontier, write_all_keys


def best_openers(policy: DescribingPolicy, root: Frontier, own: Ints, count: int) -> Ints:
    """Return up to so many openers for each agent, and only the first of any that are alike.

    The `root` has a position for each agent. Its `own` choice leads, and then come its family's
    options by their scores. Where those are too few, the contenders follow.
    """
    lexicon = policy.lexicon
    write_all_keys(policy.words, root)
    spare = SplitPolicy(lexicon, count, policy.probe_pool).scored(root.part(slice(1)), None, 1)
    scored = policy.scored(root, None, 1)
    by_agent = np.split(scored.best_first(), scored.counts.cumsum()[:-1])
    likenesses = opener_likenesses(lexicon)
    rows = []
    for first, ranked in zip(own, by_agent, strict=True):
        kept: dict[int, int] = {}
        for guess in chain([first], ranked, spare.guesses):
            kept.setdefault(likenesses[guess], guess)
            if len(kept) == count:
                break
        rows.append(list(kept.values()))
    longest = max(map(len, rows))
    return np.array([np.resize(row, longest) for row in rows], np.int64)
