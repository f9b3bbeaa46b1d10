"""Checks a block against what the schema says of its keys."""

from collections.abc import Iterable
from dataclasses import replace

from ...core.diagnostics import Diagnostic, InputError, Label, fail, quoted
from ...core.frozen import Frozen
from ..blocks import BlockKind, Key, block_kinds
from ..linker.document import parse_embedded
from ..linker.modules import Block, Written
from ..policy import CAUSE_KEYS, Rule, SortKey
from ..syntax.tree import Syntax, is_shipped
from ..terms.op import Op
from ..terms.term import Fault, Term, const
from ..terms.types import BOOL, INT, INVALID, POD, TEXT, Bool, Field, List, Nothing, Number, Text, describe, record
from .declared_types import TYPE_NAMES, check_fits
from .expressions import Checker
from .missing import Known, MissingFinder, present_if, present_in_loop
from .params import constant
from .reuse import verifiers
from .scope import Scope
from .units import require_number

_RAW_VALUES = ("value", "lowest", "highest")
_KEY_TYPES = TYPE_NAMES | {
    "list[Pod]": List(POD),
    "list[text]": List(TEXT),
    "list[list[text]]": List(List(TEXT)),
    "list[{key: text, value: text}]": List(record("", key=Field(TEXT), value=Field(TEXT))),
    "list[{key: text, value: int}]": List(record("", key=Field(TEXT), value=Field(INT))),
}
_FALLBACKS: dict[type, str] = {Text: '""', Bool: "false", Number: "0"}


class RuleChecker:
    def __init__(self, checker: Checker) -> None:
        self.checker = checker
        self.simplifier, culprits = verifiers(checker.simplifier)
        self.finder = MissingFinder(culprits)

    def rule(self, block: Block, kind: BlockKind) -> Rule:
        rule = _for_block(self.checker.sharing.once_for(block, lambda: self._rule(block, kind)), block)
        if block.kind == "capacity":
            self.checker.add_capacity(block.name, rule.terms["value"])
        return rule

    def take_annotations(self, blocks: Iterable[Block]) -> None:
        """Comes first, since any block may read `assigned`. A wrong one is reported when its block is checked."""
        checker, keys = self.checker, {}
        for block in (block for block in blocks if block.kind == "assign" and "annotation" in block.entries):
            written = block.entries["annotation"][-1]
            if (term := checker.check(written.syntax, Scope(written.module))).type != INVALID and not term.free:
                keys[block.name] = checker.simplifier.simplify(term).value
        checker.annotations = Frozen((name, key) for name, key in keys.items() if isinstance(key, str))

    def _rule(self, block: Block, kind: BlockKind, known: Known = frozenset(), outer: Rule | None = None) -> Rule:
        rule, names = Rule(block), {}
        written = {key: versions[-1] for key, versions in block.entries.items()}
        for key, declared in kind.keys.items():
            if declared.choices and (word := written[key].syntax.word if key in written else declared.default):
                rule.words[key] = word
            elif key not in written and declared.default is not None:
                rule.terms[key] = const(declared.default, BOOL if declared.type == "bool" else INT, block.span)
        top = outer or rule
        if "in" in written:
            items, variable = self.checker.loop(
                written["for"].syntax, written["in"].syntax, Scope(written["in"].module)
            )
            rule = replace(rule, loop=(items, variable))
            self._verify(items, "in", replace(kind.keys["require"], type=None), known, top)
            names[written["for"].syntax.word] = variable
            known |= present_in_loop(items, variable)
        for key, declared in kind.keys.items():
            if key not in written or declared.choices:
                continue
            if key in CAUSE_KEYS and is_shipped(written[key].span):
                continue  # `Sentences` checks it, if a pod fails
            if "value" in declared.sees and "value" in rule.terms:
                names |= {name: Term(Op.VAR, rule.terms["value"].type, block.span, value=name) for name in _RAW_VALUES}
            scope = Scope(written[key].module, names)
            if declared.type == "keys":
                rule.orders[key] = self._sort_keys(written[key], scope, key, declared, top)
                continue
            term = rule.terms[key] = self.checker.check(written[key].syntax, scope)
            self._verify(term, key, declared, known, top)
            if key in ("when", "among"):
                known |= present_if(term, True)
        return replace(rule, parts=[self._rule(p, kind.parts[p.kind], known, rule) for p in block.parts.values()])

    def _sort_keys(self, written: Written, scope: Scope, key: str, declared: Key, top: Rule) -> list[SortKey]:
        keys = []
        try:
            listed = _parsed(written.syntax)
            if listed.kind != "items":
                advice = f"write `{key}: [{listed.span.text}]`"
                raise fail("wrong-type", f"`{key}` must be a list of sort keys, written out", listed.span, advice)
            for item in map(_parsed, listed.parts):
                descending = self._is_reversed(item, scope)
                term = self.checker.check(item.parts[1] if descending else item, scope)
                self._verify(term, key, replace(declared, may_be_missing=True), frozenset(), top)
                keys.append(SortKey(term, descending))
        except InputError as error:
            self.checker.problems += error.diagnostics
        return keys

    def _is_reversed(self, item: Syntax, scope: Scope) -> bool:
        """Whether it calls the built-in `desc`, and not an author's function of that name."""
        if item.kind != "call" or len(item.parts) != 2 or (item.parts[0].kind, item.parts[0].word) != ("name", "desc"):
            return False
        own = self.checker.definition(item.parts[0], scope)
        return not (own and own.versions[0].parameters)

    def _verify(self, term: Term, key: str, declared: Key, known: Known, top: Rule) -> None:
        if term.type == INVALID:
            return
        try:
            _check_type(term, key, declared)
            _check_variables(term, key, declared)
            is_handled = declared.may_be_missing or "if_missing" in top.words
            if not is_handled and (culprit := self.finder.culprit(term, known)):
                raise InputError(_unhandled(culprit, term, top))
            if declared.minimum is not None or not self._is_off(top):
                self._check_constants(term, key, declared)
        except InputError as error:
            if error.diagnostics[0].code == "too-large":
                raise
            self.checker.problems += error.diagnostics

    def _is_off(self, rule: Rule) -> bool:
        """Then its other keys are never evaluated, and need not be written out."""
        when = rule.terms.get("when")
        return when is not None and (folded := self.simplifier.simplify(when)).op == Op.CONST and not folded.value

    def _check_constants(self, term: Term, key: str, declared: Key) -> None:
        for part in self.simplifier.simplify(term).walk():
            if type(part.value) is Fault:
                raise fail("out-of-range", part.value.message, part.value.span, "change the constants")
        if declared.minimum is not None and not declared.sees:
            value = constant(self.checker.simplifier, term, key)
            if value is None or not declared.minimum <= value <= (declared.maximum or value):
                advice = f"keep it from {declared.minimum} to {declared.maximum}"
                raise fail(
                    "out-of-range", f"`{key}` cannot be {'missing' if value is None else value}", term.span, advice
                )


def _for_block(rule: Rule, block: Block) -> Rule:
    """A shared rule was checked for another policy's copy of the block."""
    parts = [_for_block(*pair) for pair in zip(rule.parts, block.parts.values(), strict=True)]
    return Rule(block, dict(rule.terms), dict(rule.words), dict(rule.orders), parts, rule.loop)


def _parsed(node: Syntax) -> Syntax:
    return parse_embedded(node) if node.kind == "source" else node


def _check_type(term: Term, key: str, declared: Key) -> None:
    if declared.type == "score":
        require_number(term, key)
    elif declared.type == "keys":
        if not isinstance(term.type, Number | Text | Bool | Nothing):
            raise fail("wrong-type", f"cannot sort by {describe(term.type)}", term.span, "sort by a number or text")
    elif declared.type:
        check_fits(term, _KEY_TYPES[declared.type], key)


def _check_variables(term: Term, key: str, declared: Key) -> None:
    allowed = {*declared.sees, *(["chance"] if "pod" in declared.sees else [])}
    for part in term.walk() if any("#" not in name for name in term.free - allowed) else ():
        if part.op == Op.VAR and "#" not in part.value and part.value not in allowed:
            advice = f"it may read {quoted(declared.sees)}" if declared.sees else "it must be a constant"
            message = f"`{key}` cannot read `{'random' if part.value == 'chance' else part.value}`"
            raise InputError(_pointing(Diagnostic("unknown-name", message, part.span, advice), term))


def _unhandled(culprit: Term, whole: Term, rule: Rule) -> Diagnostic:
    text = " ".join(culprit.span.text.split())
    fallback = _FALLBACKS.get(culprit.type.__class__, "...")
    ways = [f"give a fallback, `({text} ?? {fallback})`", "test it with `is missing`"]
    if if_missing := block_kinds()[rule.kind].keys.get("if_missing"):
        choices = "` or `".join(f'"{choice}"' for choice in if_missing.choices)
        ways.append(f"add `if_missing: {choices}` to the block")
    advice = f"{'; '.join(ways[:-1])}; or {ways[-1]}"
    return _pointing(Diagnostic("unhandled-missing", f"`{text}` may be missing", culprit.span, advice), whole)


def _pointing(found: Diagnostic, whole: Term) -> Diagnostic:
    """A fault inside another file's definition is reported where this block reads it, unless that block is shipped."""
    if found.span and found.span.source is not whole.span.source and not is_shipped(whole.span):
        return replace(found, span=whole.span, labels=(Label(found.span, "read here"),))
    return found
