"""What the parts of the evaluator share."""

from collections.abc import Callable

from msgspec import Struct

from ...dsl.terms.simplifier import Simplifier
from ...dsl.terms.term import Term
from ..columns.column import Value
from ..world.world import Variables, World
from .analysis import Analysis
from .reads import Tracker


class Context(Struct, frozen=True):
    world: World
    simplifier: Simplifier
    analysis: Analysis
    tracker: Tracker
    evaluate: Callable[[Term, Variables, int], Value]
    remembers: bool  # false where the caches are switched off
