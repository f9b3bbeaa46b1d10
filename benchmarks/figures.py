"""A measured figure, with the target that it must meet."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    value: float
    unit: str
    basis: str
    at_least: float | None = None
    at_most: float | None = None

    @property
    def is_met(self):
        return self.value >= self.at_least if self.at_most is None else self.value <= self.at_most


def slower(ours, theirs, what, at_most):
    return Figure(ours / theirs, f"times the time of {what}", f"{ours:.2f} s against {theirs:.2f} s", at_most=at_most)
