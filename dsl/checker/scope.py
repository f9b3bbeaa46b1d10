"""The names that an expression can see."""

from collections.abc import Mapping

from msgspec import Struct

from ...core.frozen import EMPTY
from ..linker.modules import Definition, Module
from ..terms.term import Term


class Scope(Struct, frozen=True):
    module: Module
    names: Mapping[str, Term] = EMPTY
    replaces: tuple[Definition, int] | None = None  # within an override, its own name means the version before

    def bind(self, name: str, term: Term) -> "Scope":
        return Scope(self.module, {**self.names, name: term}, self.replaces)
