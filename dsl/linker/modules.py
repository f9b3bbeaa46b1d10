"""What a policy file declares, and the names that are visible in it."""

from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from ...core.diagnostics import Span, fail, quoted
from ..syntax.tree import Syntax
from . import catalog
from .resolver import File


@cache
def _shipped_short_names() -> set[str]:
    return {path.stem for path in catalog.shipped().values()}


@dataclass(eq=False)
class Written:
    """An expression, with the file in whose scope its names are read."""

    syntax: Syntax
    module: "Module"
    span: Span  # of the key or name that it is given to
    parameters: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Written at {self.span.place}>"


@dataclass(eq=False)
class Definition:
    kind: Literal["let", "param", "input", "type"]
    name: str
    versions: list[Written]  # the declared one, then each `set` or `override`
    settings: dict[str, Written] = field(default_factory=dict)  # a param's type and limits, or an input's origin

    def __repr__(self) -> str:
        return f"<Definition {self.kind} {self.qualified}>"

    @property
    def module(self) -> "Module":
        return self.versions[0].module

    @property
    def span(self) -> Span:
        return self.versions[0].span

    @property
    def qualified(self) -> str:
        return f"{self.module.short_name}.{self.name}"

    @property
    def key(self) -> str:
        """Commands look up shipped params by this, so those of a file that only shares a last name get another."""
        is_namesake = self.module.name not in catalog.shipped() and self.module.short_name in _shipped_short_names()
        return f"own.{self.qualified}" if is_namesake else self.qualified

    @property
    def doc(self) -> str:
        """The comment lines just above it."""
        lines = self.span.source.text[: self.span.start].split("\n")[:-1]
        comments: list[str] = []
        while lines and lines[-1].lstrip().startswith("#"):
            comments.insert(0, lines.pop().lstrip("# \t"))
        return " ".join(comments)


@dataclass(eq=False)
class Block:
    kind: str
    name: str
    span: Span
    module: "Module"
    entries: dict[str, list[Written]] = field(default_factory=dict)  # each key's versions, as for a definition
    parts: dict[tuple[str, str], "Block"] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Block {self.kind} {self.name}>"


@dataclass(eq=False)
class Module:
    file: File
    ancestors: list["Module"] = field(default_factory=list)  # all that it extends, at any remove, each once
    used: dict[str, "Module"] = field(default_factory=dict)
    standard: list["Module"] = field(default_factory=list)  # whose blocks or params it has without extending them
    own: dict[str, Definition] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.name, self.document, self.shipped = (
            self.file.document.policy_name,
            self.file.document,
            self.file.is_shipped,
        )

    def __repr__(self) -> str:
        return f"<Module {self.name}>"

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def reached(self) -> list["Module"]:
        """Itself, and all that it inherits from or uses, at any remove."""
        found = [self]
        for each in found:
            others = dict.fromkeys([*each.ancestors, *each.used.values(), *each.standard])
            found += [other for other in others if other not in found]
        return found

    def param_named(self, full_name: str) -> Definition | None:
        """Among the files that it reaches. One of them may be an author's copy of the shipped one."""
        policy, _, name = full_name.rpartition(".")
        found = (module.own.get(name) for module in self.reached if module.name == policy)
        return next((definition for definition in found if definition and definition.kind == "param"), None)

    def namesake_param(self, name: str) -> Definition | None:
        """A param that is named after its file, as `version` is, can be set without its prefix."""
        return next((m.own[name] for m in self.reached if m.short_name == name and name in m.own), None)

    def inherited(self, name: str) -> list[Definition]:
        return [module.own[name] for module in self.ancestors if name in module.own]

    def find(self, name: str, span: Span) -> Definition | None:
        """`name` may be qualified: by an alias of `use`, or by the name of an extended policy or its last part."""
        qualifier, _, bare = name.rpartition(".")
        if qualifier:
            module = self.qualifier(qualifier)
            return module.find(bare, span) if module else None
        if name in self.own:
            return self.own[name]
        found = self.inherited(name)
        # An author's name wins over a shipped one, which a later release may have added.
        found = [definition for definition in found if not definition.module.shipped] or found
        found = [d for d in found if not any(d.module in other.module.ancestors for other in found)]
        if len(found) > 1:
            choices = quoted(f"{definition.module.name}.{name}" for definition in found)
            raise fail("name-clash", f"more than one extended policy has `{name}`", span, f"write one of {choices}")
        return found[0] if found else None

    def qualifier(self, name: str) -> "Module | None":
        if name in self.used:
            return self.used[name]
        family = [self, *reversed(self.ancestors)]
        used_by_family = [module for member in family for module in member.used.values()]
        return next((m for m in family + used_by_family if name in (m.name, m.short_name)), None)

    def visible(self, kind: str | None = None) -> list[str]:
        modules = [self, *self.ancestors]
        return [name for module in modules for name, found in module.own.items() if kind in (None, found.kind)]
