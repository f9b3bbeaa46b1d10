"""Policy text to checked policy: parse, validate, link, check."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import Any

from ..core.diagnostics import Diagnostic, InputError, Source, Span, fail
from ..core.frozen import EMPTY
from .blocks import block_kinds
from .checker.expressions import Checker
from .checker.heat import find_heat, is_heat
from .checker.rules import RuleChecker
from .checker.scope import Scope
from .checker.warnings import never_assigned
from .environment import Environment
from .linker.linker import Linker
from .linker.modules import Module, Written
from .linker.resolver import File, resolve, resolve_shipped
from .policy import SCHEDULER_NAME, Defaults, Param, Policy, Rule
from .simplifiers import simplifier_of
from .syntax.parser import parse_expression
from .syntax.tree import Syntax
from .terms.inputs import inputs_in
from .terms.op import Op
from .terms.term import Term, invalid


def load_shipped(
    environment: Environment, name: str, settings: Sequence[str] = (), defaults: Defaults = EMPTY
) -> Policy:
    return load_resolved(environment, resolve_shipped(name), settings, defaults)


def load_source(
    environment: Environment,
    source: Source,
    path: Path | None = None,
    settings: Sequence[str] = (),
    defaults: Defaults = EMPTY,
) -> Policy:
    """`path` is where the text lies, if anywhere. `settings` are as for `--set`. Raises InputError."""
    return load_resolved(environment, resolve(source, path), settings, defaults)


def with_setting(policy: Policy, setting: str) -> Policy:
    """As it would have loaded with one more `--set`."""
    return load_resolved(policy.environment, policy.module.file, [*policy.settings, setting], policy.defaults)


def check_expression(policy: Policy, source: Source) -> Term:
    """Further text, in the policy's scope."""
    checker = _checker_for(policy)
    term = checker.check(parse_expression(source), Scope(policy.module))
    _raise_any(checker.problems)
    return term


def heat_of(policy: Policy) -> Term | None:
    """Its `is_hot`, if it has one that is a condition on `node`."""
    return find_heat(policy.module, _checker_for(policy))


def constant_of(policy: Policy, name: str) -> Any:
    """The value of one of its own `let`s, which reads no variable."""
    definition = policy.module.own[name]
    term = _checker_for(policy).instance(definition, len(definition.versions) - 1, (), definition.span, policy.module)
    return simplifier_of(policy).simplify(term).value


class Sentences:
    """The keys that word a root cause. Shipped ones are checked when they are asked for, which few runs do."""

    def __init__(self, policy: Policy) -> None:
        self._checker = _checker_for(policy)
        self._terms: dict[tuple[Rule, str], Term | None] = {}

    def of(self, rule: Rule, check: Rule, key: str) -> Term | None:
        """The check's, else its filter's. A shipped sentence is not used for a `require` that another has rewritten."""
        if (check, key) not in self._terms:
            holder = check if key in check.block.entries else rule
            term, versions = holder.terms.get(key), holder.block.entries.get(key)
            if (
                versions
                and not term
                and (check.block.entries.get("require") or check.block.entries["refusal"])[-1].module.shipped
            ):
                names = {holder.block.entries["for"][-1].syntax.word: holder.loop[1]} if holder.loop else {}
                term = self._checker.check(versions[-1].syntax, Scope(versions[-1].module, names))
            self._terms[check, key] = None if self._checker.problems else term
            self._checker.problems.clear()  # an `override let` may not suit it, and then the plain sentence serves
        return self._terms[check, key]


def _checker_for(policy: Policy) -> Checker:
    checker = Checker(policy.environment, [], policy.module)
    RuleChecker(checker).take_annotations(rule.block for rule in policy.rules)
    for rule in policy.of_kind("capacity"):
        checker.add_capacity(rule.name, rule.terms["value"])
    return checker


def load_resolved(
    environment: Environment, file: File, settings: Sequence[str] = (), defaults: Defaults = EMPTY
) -> Policy:
    problems: list[Diagnostic] = []
    linker = Linker(problems)
    module = linker.link(file, environment.params)
    for setting in settings:
        linker.set_param(module, *_setting(setting, module))
    problems += linker.clashes()
    for name, value in defaults.items():
        linker.set_default(module, name, value)
    checker = Checker(environment, problems, module)
    rule_checker = RuleChecker(checker)
    modules = list(linker.modules.values())
    try:
        rule_checker.take_annotations(linker.blocks)
        in_turn = sorted(linker.blocks, key=lambda block: block.kind != "capacity")  # any other block may read them
        checked = {block: rule_checker.rule(block, block_kinds()[block.kind]) for block in in_turn}
        rules = tuple(checked[block] for block in linker.blocks)
        unused = [d for m in modules if not m.shipped for d in m.own.values() if d not in checker.used]
        params = MappingProxyType(dict(_check_definitions(checker, modules)))
        declared = (d for module in modules for d in module.own.values() if d.kind == "input")
        inputs = inputs_in(checker.instance(each, 0, (), each.span, each.module) for each in declared)
    except InputError as error:
        raise InputError(*_distinct(problems), *error.diagnostics) from None
    chosen = [rule for rule in rules if not rule.is_standard]
    for definition in unused:
        if definition.kind == "let" and (others := definition.module.inherited(definition.name)) and chosen:
            message = f"`{definition.name}` is already inherited, and the inherited rules do not read this one"
            change = "set {} = ..." if others[-1].kind == "param" else "override let {}"
            advice = f"to change it write `{change.format(definition.name)}`; otherwise rename it"
            problems.append(Diagnostic("name-clash", message, definition.span, advice))
    _raise_any(problems)
    # A file with no blocks but notes is a library: its definitions are for others.
    is_library = all(rule.kind == "note" for rule in chosen)
    warnings = [
        Diagnostic("unused-definition", f"`{d.name}` is never used", d.span, "use it or remove it", "warning")
        for d in unused
        if d.module is module and not is_library and d not in checker.used and not is_heat(d, checker)
        if (d.kind, d.name) != ("param", SCHEDULER_NAME)
    ]
    assigned = [rule.name for rule in rules if rule.kind == "assign"]
    warnings += () if is_library else never_assigned(checker.own_terms, assigned)
    warnings, own_terms = _distinct(warnings + checker.warnings), tuple(dict.fromkeys(checker.own_terms))
    policy = Policy(
        environment, module, tuple(settings), rules, params, tuple(linker.dropped), tuple(warnings), own_terms, defaults
    )
    policy = replace(policy, inputs=inputs)
    simplifier_of(policy, checker.simplifier)
    return policy


def _check_definitions(checker: Checker, modules: list[Module]) -> Iterator[tuple[str, Param]]:
    """Checks what no block reached, too, and gives every param's value."""
    for definition in (definition for module in modules for definition in module.own.values()):
        written, last = definition.versions[-1], len(definition.versions) - 1
        if definition.kind == "param" or not (written.module.shipped or definition in checker.used):
            args = tuple(invalid(written.span) for _ in written.parameters)
            try:
                term = checker.instance(definition, last, args, written.span, written.module)
            except InputError as error:
                if error.diagnostics[0].code == "too-large":
                    raise
                checker.problems += error.diagnostics
                continue
            if definition.kind == "param" and term.op == Op.PARAM:
                yield definition.key, Param(definition, term.type, term.args[0].value)


def _setting(text: str, module: Module) -> tuple[str, Written]:
    source = Source("--set", text)
    name, equals, value = text.partition("=")
    if not (equals and name.strip() and value.strip()):
        raise fail("syntax", "`--set` takes `name=value`", Span(source, 0, len(text)), "for example `--set sample=20%`")
    syntax = Syntax("source", Span(source, len(name) + 1, len(text)), word=value.strip())
    return name.strip(), Written(syntax, module, Span(source, 0, len(name)))


def _raise_any(problems: list[Diagnostic]) -> None:
    if problems:
        raise InputError(*_distinct(problems))


def _distinct(found: list[Diagnostic]) -> list[Diagnostic]:
    """In the order of their places. A definition is checked once for each call, and may repeat itself."""
    by_place = {((d.span.source.name, d.span.start) if d.span else ("", 0), d.message): d for d in found}
    return [by_place[place] for place in sorted(by_place)]
