"""Random numbers that depend on a trial's seed alone, however trials are grouped."""

from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Draw(IntEnum):
    """What a number is for, so that no two uses share one."""

    TIMER = 0
    POWER = 1
    DRAIN = 2


def _mixed(key: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """One step of SplitMix64."""
    key = key + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        key = (key ^ (key >> np.uint64(shift))) * np.uint64(factor)
    return key ^ (key >> np.uint64(31))


def uniform(seeds: NDArray[np.int64], purpose: Draw, index: ArrayLike = 0) -> NDArray[np.float64]:
    """In [0, 1). `index` tells apart the numbers that one seed gives for one purpose."""
    draw = np.asarray(index).astype(np.uint64) * np.uint64(len(Draw)) + np.uint64(purpose)
    return (_mixed(_mixed(seeds.astype(np.uint64)) + draw) >> np.uint64(11)) * 2.0**-53


def whole(
    seeds: NDArray[np.int64], purpose: Draw, choices: range, index: ArrayLike = 0
) -> NDArray[np.int64]:
    return choices.start + (uniform(seeds, purpose, index) * len(choices)).astype(np.int64)
