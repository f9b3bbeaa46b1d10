"""The rounds in which queues share a pool by weight."""

import numpy as np

from ...columns.column import Array

MOST_ROUNDS = 1000
_NEGLIGIBLE = 1e-9


def fair_shares(pool: Array, weights: Array, caps: Array, floors: Array) -> Array:
    """What each queue deserves. `caps`, `floors` and the result are queues by resources.

    Each round splits what is left among the unfinished queues. A queue is finished once its amount stops changing.
    """
    deserved, unfinished, left = np.zeros(caps.shape), weights > 0, pool
    for _ in range(MOST_ROUNDS):
        if not unfinished.any():
            break
        offered = deserved + np.outer(weights / weights[unfinished].sum(), left)
        grown = np.where(unfinished[:, None], np.maximum(np.minimum(offered, caps), floors), deserved)
        unfinished &= (grown != deserved).any(axis=1) & (grown < caps).any(axis=1)
        before, left, deserved = left, np.maximum(left - (grown - deserved).sum(axis=0), 0), grown
        if (left <= _NEGLIGIBLE).all() or (left == before).all():
            break
    return deserved


def whole_shares(pool: int, weights: list[int], caps: list[int], floors: list[int]) -> list[int]:
    """Each gets its floor first. Rounds split what is left in whole units, and may so give out more than there is."""
    shares, left = list(floors), pool - sum(floors)
    while left > 0:
        wanting = [place for place, share in enumerate(shares) if share < caps[place]]
        if (total := sum(weights[place] for place in wanting)) <= 0:
            break
        offers = {place: shares[place] + int(float(weights[place]) * left / total + 0.5) for place in wanting}
        for place, offer in offers.items():
            shares[place] = min(offer, caps[place])
        left = sum(offer - shares[place] for place, offer in offers.items())
    return shares
