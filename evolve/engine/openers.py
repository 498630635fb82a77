"""The first guesses that each agent likes best, for it to play out."""

from itertools import chain

import numpy as np

from evolve.arrays import Ints
from evolve.engine.contenders import SplitPolicy, opener_likenesses
from evolve.engine.policy import DescribingPolicy
from evolve.engine.positions import Frontier, write_all_keys


def best_openers(policy: DescribingPolicy, count: int, threads: int) -> Ints:
    """Return up to so many openers for each agent, best first, and only the first of any alike.

    Where its family has too few options, the contenders follow those.
    """
    lexicon = policy.lexicon
    root = Frontier.at(lexicon.root, policy.agents).one_visit_each()
    write_all_keys(policy.words, root)
    spare = SplitPolicy(lexicon, count, policy.probe_pool).scored(root.part(slice(1)), None, 1)
    root.positions["commit"] = len(lexicon.answers) <= policy.team.commit_limits[0]
    scored = policy.scored(root, None, min(threads, policy.agents))
    likenesses = opener_likenesses(lexicon)
    rows = []
    for ranked in np.split(scored.best_first(), scored.counts.cumsum()[:-1]):
        firsts: dict[int, int] = {}
        for guess in chain(ranked, spare.guesses):
            firsts.setdefault(likenesses[guess], guess)
            if len(firsts) == count:
                break
        rows.append(list(firsts.values()))
    longest = max(map(len, rows))
    return np.array([np.resize(row, longest) for row in rows], np.int64)
