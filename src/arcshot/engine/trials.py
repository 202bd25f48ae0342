"""The results of `World.trials`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arcshot.engine.events import Events


@dataclass(frozen=True)
class TrialResults:
    """Ticks and ids start from 0 in every trial."""

    events: Events  # of all trials, one trial after another
    outcomes: NDArray[Any]  # a `requests.Outcome` record for each trial

    def trial_of(self, stream: str) -> NDArray[np.intp]:
        """The trial that each event of a stream, such as "hits", belongs to."""
        return np.repeat(np.arange(len(self.outcomes)), self.outcomes[stream])
