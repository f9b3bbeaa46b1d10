"""Checks a param's value: its type, its choices and its range."""

import re
from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ...core.diagnostics import Diagnostic, InputError, Span, fail, quoted, suggest
from ..linker.modules import Definition, Written
from ..syntax.tree import Syntax
from ..terms.display import show
from ..terms.op import Op
from ..terms.simplifier import Simplifier
from ..terms.term import Fault, Term, const, invalid
from ..terms.types import BOOL, INVALID, PERCENT, TEXT, Field, List, Map, Number, Record, Text, Type
from .declared_types import check_fits, leaves
from .resource_names import UNKNOWN_RESOURCE, not_a_resource, place_of, resource_advice, strangers
from .scope import Scope
from .shares import on_scale_of


class ParamChecker(Struct, frozen=True):
    definition: Definition
    check: Callable[[Syntax, Scope], Term]
    earlier: Callable[[], Term]  # the param as it was before the last `set`
    simplifier: Simplifier
    warnings: list[Diagnostic]

    def term(self, written: Written, declared: Field, scope: Scope) -> Term:
        definition, name = self.definition, self.definition.name
        given = self.check(_with_plain_text(written.syntax, declared.type), scope)
        if given.type == INVALID:
            return given
        given = on_scale_of(declared.type, given)
        check_fits(given, declared.type, name)
        value = constant(self.simplifier, given, name)
        if value is None and not declared.optional:
            raise fail("unhandled-missing", f"`{name}` cannot be missing", given.span, "give it a value")
        self._check_resources(written, list(strangers(value, declared.type)))
        type = declared.type
        if type == PERCENT and isinstance(given.type, Number):
            type = Number("percent", given.type.whole)
        # Policies share the terms that read equal values, so a shipped value has one place, whichever file set it.
        is_shipped = written.module.shipped and given.span.source is written.module.document.source
        held = const(value, type, definition.span if is_shipped else given.span)
        term = Term(Op.PARAM, type, given.span, (held,), definition.key, declared.optional)
        home = Scope(definition.module, {name: term})
        limits = {key: self.check(entry.syntax, home) for key, entry in definition.settings.items() if key != "type"}
        if any(limit.type == INVALID for limit in limits.values()):
            return invalid(given.span)
        for leaf, leaf_type in leaves(value, declared.type):
            span = next((part.span for part in given.walk() if part.op == Op.CONST and part.value == leaf), given.span)
            if isinstance(leaf_type, Text) and leaf_type.choices and leaf not in leaf_type.choices:
                nearest = suggest(leaf, leaf_type.choices, 0)
                advice = f"{nearest + ' The' if nearest else 'the'} choices are {quoted(leaf_type.choices)}"
                raise fail("unknown-name", f"`{name}` cannot be `{leaf}`", span, advice)
            if isinstance(leaf_type, Number):
                self._check_range(name, leaf, leaf_type, limits, span)
        if "require" in limits:
            check_fits(limits["require"], BOOL, "require")
            if constant(self.simplifier, limits["require"], "require") is False:
                plain = const(f"it must meet `{limits['require'].span.text}`", TEXT, given.span)
                reason = limits.get("reason") or plain
                message = f"`{name}` cannot have this value"
                raise fail("out-of-range", message, given.span, str(constant(self.simplifier, reason, "reason")))
        return term

    def _check_resources(self, written: Written, names: list[str]) -> None:
        """A scheduler's config may hold any name, and so may a file imported from one. `--set` may add none."""
        if names and written.span.source is not written.module.document.source:
            before = self.earlier()
            known = set(strangers(before.args[0].value, before.type)) if before.op == Op.PARAM else set()
            if added := [not_a_resource(name, place_of(name, written.syntax)) for name in names if name not in known]:
                raise InputError(*added)
            return
        for name in names:
            message = f"`{name}` in `{self.definition.name}` is not a resource, so no pod can request it"
            at = place_of(name, written.syntax)
            self.warnings.append(Diagnostic(UNKNOWN_RESOURCE, message, at, resource_advice(name), "warning"))

    def _check_range(self, name: str, value: float, type: Number, limits: dict[str, Term], span: Span) -> None:
        bounds: dict[str, Any] = {"percent": {"min": 0, "max": 100}, "duration": {"min": 0}}.get(type.unit, {})
        for key in limits.keys() & {"min", "max"}:
            check_fits(limits[key], type, key)
            bounds[key] = constant(self.simplifier, limits[key], key)
        low, high = bounds.get("min"), bounds.get("max")
        if (low is not None and value < low) or (high is not None and value > high):
            parts = [f"at {word} {show(b, type)}" for word, b in (("least", low), ("most", high)) if b is not None]
            raise fail(
                "out-of-range", f"`{name}` cannot be {show(value, type)}", span, f"make it {' and '.join(parts)}"
            )


def constant(simplifier: Simplifier, term: Term, name: str) -> Any:
    folded = simplifier.simplify(term)
    if folded.op != Op.CONST:
        advice = "use a `let` for what depends on the pod or the cluster"
        raise fail("wrong-type", f"`{name}` must be a constant", term.span, advice)
    if isinstance(folded.value, Fault):
        raise fail("out-of-range", folded.value.message, folded.value.span, "change the constants")
    return folded.value


def _with_plain_text(node: Syntax, type: Type) -> Syntax:
    """In YAML and after `--set`, text needs no quotes where the type asks for text."""
    if isinstance(type, Text) and node.kind == "source" and re.fullmatch(r"[+-]?[\d.]+", node.span.text):
        return replace(node, kind="text", word=node.span.text)  # as a number, 1.10 has lost a digit
    if node.kind == "source" and isinstance(type, Text) and node.word[:1] not in ('"', "'"):
        return replace(node, kind="text")
    if node.kind == "items" and isinstance(type, List):
        return replace(node, parts=tuple(_with_plain_text(part, type.item) for part in node.parts))
    if node.kind == "record" and isinstance(type, Map | Record):
        return replace(node, parts=tuple(_with_plain_text(pair, type) for pair in node.parts))
    if node.kind == "pair" and isinstance(type, Map | Record):
        inner = type.value if isinstance(type, Map) else getattr(type.get(node.word), "type", INVALID)
        return replace(node, parts=(_with_plain_text(node.parts[0], inner),))
    return node
