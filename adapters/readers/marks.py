"""What the learned reader makes of each stretch of a message, for the grammar to weigh with its own clues."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Marks:
    spans: NDArray[np.int_]  # where each piece of a word starts and ends in the text
    roles: NDArray[np.float32]  # piece × the logit of each verdict, were it a time
    told: NDArray[np.float32]  # the logit that it is only talked about, were it a treatment

    def from_(self, start: int) -> "Marks":
        """For a part of the text that is read alone."""
        return Marks(self.spans - start, self.roles, self.told)

    def role(self, span: range) -> NDArray[np.float32]:
        return shares(self.spans, span) @ self.roles

    def only_told(self, span: range) -> float:
        return float(shares(self.spans, span) @ self.told)


def shares(spans: NDArray[np.int_], span: range) -> NDArray[np.float32]:
    """Each piece's weight in the mean over a stretch. All are 0, for no opinion, if it was not read."""
    inside = (spans[:, 0] < span.stop) & (spans[:, 1] > span.start)
    return np.divide(inside, inside.sum() or 1, dtype=np.float32)
