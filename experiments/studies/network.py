"""A small neural network as a genome."""

import numpy as np

import evolve

SUMS = ["buckets", "singletons", "is_candidate", "slot_spread", "letter_spread", "best_member"]


class Network(evolve.Family):
    """Eight inputs, with what `contents` sees of a guess, and six hidden units."""

    genes = 60

    def score(self, genome, options):
        """Give the network each sum as a share of the candidates, and the size of the position."""
        left = options["candidates"]
        inputs = np.column_stack(
            [*(options[name] / left for name in [*SUMS, "twins"]), np.log(left) / 8]
        )
        hidden = np.tanh(inputs @ genome[:48].reshape(8, 6) + genome[48:54])
        return hidden @ genome[54:]
