"""A checked policy: what the engine runs."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct

from ..core.diagnostics import Diagnostic, Source, Span
from .blocks import block_kinds
from .environment import Environment
from .linker.modules import Block, Definition, Module
from .terms.fields import FieldRead, read_of
from .terms.inputs import Input
from .terms.term import Term
from .terms.types import Type

SCHEDULER_NAME = "scheduler_name"  # the param after which `export` names the profile
CAUSE_KEYS = ("cause", "aim")  # of a filter or check; they change no decision

Defaults = Mapping[str, Source]  # texts for the params that nothing sets, by their full names


class SortKey(Struct, frozen=True):
    term: Term
    descending: bool


@dataclass(frozen=True, eq=False)
class Rule:
    """A checked block. Each key is in one of three maps, by what the schema says that it holds."""

    block: Block
    terms: dict[str, Term] = field(default_factory=dict)
    words: dict[str, str] = field(default_factory=dict)
    orders: dict[str, list[SortKey]] = field(default_factory=dict)
    parts: list["Rule"] = field(default_factory=list)
    loop: tuple[Term, Term] | None = None  # the list and the variable of a `for`

    def __repr__(self) -> str:
        return f"<Rule {self.kind} {self.name}>"

    @property
    def kind(self) -> str:
        return self.block.kind

    @property
    def name(self) -> str:
        return self.block.name

    @property
    def span(self) -> Span:
        return self.block.span

    @property
    def phase(self) -> str | None:
        """A note about capacity goes with the blocks that derive it."""
        return "node" if self.words.get("about") == "capacity" else block_kinds()[self.kind].phase

    @property
    def is_standard(self) -> bool:
        """Whether a policy has it without extending anything."""
        return bool(block_kinds()[self.kind].inherited_from)

    @property
    def changed_at(self) -> Span | None:
        """The first key that another file has given it."""
        latest = (versions[-1] for versions in self.block.entries.values())
        return next((written.span for written in latest if written.module is not self.block.module), None)

    def all_terms(self, without: Collection[str] = ()) -> Iterator[Term]:
        yield from (term for key, term in self.terms.items() if key not in without)
        yield from (key.term for name, keys in self.orders.items() if name not in without for key in keys)
        yield from self.loop[:1] if self.loop else ()
        yield from (term for part in self.parts for term in part.all_terms(without))


class Param(Struct, frozen=True):
    definition: Definition
    type: Type
    value: Any


@dataclass(frozen=True, eq=False)
class Policy:
    environment: Environment
    module: Module
    settings: Sequence[str]  # as for `--set`
    rules: Sequence[Rule]
    params: Mapping[str, Param]  # by `Definition.key`
    dropped: Sequence[tuple[Block, Span]]
    warnings: Sequence[Diagnostic]
    own_terms: Sequence[Term]  # each expression, and part of one, that is not shipped
    defaults: Defaults
    inputs: Sequence[Input] = ()  # all that it declares, inherits or uses

    def __repr__(self) -> str:
        return f"<Policy {self.name}: {len(self.rules)} rules, {len(self.params)} params>"

    @property
    def name(self) -> str:
        return self.module.name

    @property
    def publishes(self) -> bool:
        """Whether it derives capacity or evicts."""
        return any(block_kinds()[rule.kind].phase == "node" for rule in self.rules)

    @property
    def field_reads(self) -> list[FieldRead]:
        """Those of `field`, which no shipped policy calls."""
        return list(dict.fromkeys(filter(None, map(read_of, self.own_terms))))

    def of_kind(self, kind: str) -> list[Rule]:
        return [rule for rule in self.rules if rule.kind == kind]

    @property
    def wording(self) -> Rule:
        return self.of_kind("wording")[0]

    def single(self, kind: str) -> Rule | None:
        return next(iter(self.of_kind(kind)), None)
