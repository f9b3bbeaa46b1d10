"""An `input`, as a term names it: a field of the cluster whose name carries its declaration."""

from collections.abc import Iterable

from msgspec import Struct

from ...core.diagnostics import Span
from .term import Term
from .types import Field, Type, spell


class Origin(Struct, frozen=True):
    """Where data lies that is in no file. At most one of `query`, `config_map` and `kind` is given."""

    query: str = ""
    config_map: str = ""  # as `namespace/name`
    key: str = ""
    kind: str = ""


class Input(str):
    """Policies that declare one name differently read different fields, of the same data."""

    name: str
    type: Type
    optional: bool
    origin: Origin
    span: Span

    @staticmethod
    def of(name: str, declared: Field, origin: Origin, span: Span) -> "Input":
        made = Input(f"input {name}: {spell(declared.type)}{'?' * declared.optional} {origin}")
        made.name, made.type, made.optional = name, declared.type, declared.optional
        made.origin, made.span = origin, span
        return made


def inputs_in(terms: Iterable[Term]) -> list[Input]:
    return list(dict.fromkeys(part.value for term in terms for part in term.walk() if type(part.value) is Input))
