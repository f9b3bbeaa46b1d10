"""Syntax to terms: resolves names, and checks types and units."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ...core.diagnostics import Diagnostic, InputError, Label, Span, fail, suggest
from ...core.frozen import EMPTY, Frozen
from ..environment import ASSIGNED, VARIABLES, Environment
from ..linker.document import parse_embedded
from ..linker.modules import Definition, Module, Written
from ..syntax.tree import Syntax, is_shipped
from ..terms.fields import FIELD, read_of
from ..terms.literals import number_literal
from ..terms.op import Op
from ..terms.simplifier import Simplifier
from ..terms.term import DEEPEST_TERM, Term, const, invalid
from ..terms.types import (
    BOOL,
    INVALID,
    LABELS,
    NODE,
    NOTHING,
    PERCENT,
    TEXT,
    Entity,
    Field,
    List,
    Number,
    Type,
    common,
    describe,
)
from . import declared_types, units
from .declared_types import check_fits
from .fields import field_read
from .functions import FUNCTIONS, as_list
from .inputs import input_term
from .operators import combine, derived_value
from .params import ParamChecker
from .reuse import OWN_TEXT, Reads, Sharing
from .scope import Scope
from .shares import on_scale_of
from .warnings import warnings_about

MOST_TERMS = 50_000
MOST_MISTAKES = 50
_VAR, _NAMED, _FIELD = Op.VAR, Op.NAMED, Op.FIELD
_FOREIGN_WORDS = {"null": "missing", "nil": "missing", "None": "missing", "yes": "true", "no": "false"}
_WORDS = {"true": True, "false": False, "missing": None}


class Checker:
    def __init__(self, environment: Environment, problems: list[Diagnostic], root: Module | None = None) -> None:
        """With the `root` that it is to check, it shares work with other checkers."""
        self.environment, self.problems, self._root = environment, problems, root
        self.sharing = Sharing(root, problems)
        self.own_terms: list[Term] = []
        self.warnings: list[Diagnostic] = []
        self.simplifier = Simplifier()
        self.used: set[Definition] = set()
        self.capacities: dict[str, Term] = {}  # those checked so far
        self.annotations: Frozen[str] = EMPTY  # of the `assign` blocks, by their names
        self._instances: dict[tuple[object, ...], tuple[Reads, Term]] = {}
        self._open: list[tuple[Definition, int, Span, Module]] = []
        self._budget, self._depth = MOST_TERMS, 0

    def check(self, node: Syntax, scope: Scope) -> Term:
        """A mistake is recorded and gives an invalid term, so that the rest is still checked."""
        self._budget -= 1
        if self._budget < 0 or self._depth > DEEPEST_TERM:
            message = (
                f"with its definitions written out, this policy is over {MOST_TERMS:,} terms or {DEEPEST_TERM} deep"
            )
            raise fail("too-large", message, node.span, "shorten the chain of definitions")
        self._depth += 1
        try:
            if not scope.module.shipped:
                self.sharing.read(OWN_TEXT)
            term = self.guarded(lambda: self._term(node, scope), node.span, scope.module)
        finally:
            self._depth -= 1
        if not scope.module.shipped:
            self.own_terms.append(term)
        return term

    def add_capacity(self, name: str, value: Term) -> None:
        self.capacities[name] = value
        self.sharing.establish(value)

    def guarded(self, build: Callable[[], Term], span: Span, module: Module) -> Term:
        try:
            return build()
        except InputError as error:
            if error.diagnostics[0].code == "too-large":
                raise
            self.problems += [self._in_users_file(found, module) for found in error.diagnostics]
            if len(self.problems) > MOST_MISTAKES:
                message = f"checking stopped here, after {MOST_MISTAKES} mistakes"
                raise fail("too-large", message, span, "correct those first") from None
            return invalid(span)

    def _in_users_file(self, found: Diagnostic, module: Module) -> Diagnostic:
        """A shipped definition that fails was given the wrong arguments, so the call is at fault."""
        calls = [span for _, _, span, caller in self._open if not caller.shipped]
        if module.shipped and calls and found.span and found.span.source is module.document.source:
            return replace(found, span=calls[-1], labels=(Label(found.span, "in this definition"),))
        return found

    def _term(self, node: Syntax, scope: Scope) -> Term:
        match node.kind:
            case "source":
                return self.check(parse_embedded(node), scope)
            case "number":
                return number_literal(node.word, node.span)
            case "text":
                return const(node.word, TEXT, node.span)
            case "word":
                return const(_WORDS[node.word], NOTHING if node.word == "missing" else BOOL, node.span)
            case "name":
                return self._name(node, scope)
            case "group":
                return self.check(node.parts[0], scope)
            case "let_in":
                return self.check(node.parts[1], scope.bind(node.word, self.check(node.parts[0], scope)))
            case "call":
                return self._call(node, scope)
            case "comprehension":
                return self._loops(node, list(node.parts[1:]), scope)
            case "field" if definition := self.definition(node, scope):
                return self._reference(definition, node, (), scope)
            case "read_as":
                return self._read_as(node, scope)
            case "index" if (base := node.parts[0]).kind == "field" and base.word == "derived":
                owner, name = self.check(base.parts[0], scope), self.check(node.parts[1], scope)
                if owner.type == NODE:
                    self.sharing.read(self.capacities.get(str(name.value), OWN_TEXT))
                    return derived_value(owner, name, self.capacities, node.span)
        parts = [pair.parts[0] for pair in node.parts] if node.kind == "record" else node.parts
        args = [self.check(part, scope) for part in parts]
        if _any_invalid(args):
            return invalid(node.span)
        self.warnings += () if scope.module.shipped else warnings_about(node, args)
        term = combine(node, args, self.environment)
        return self._with_param(term, node, scope) if term.op is _FIELD and len(term.args) == 1 else term

    def _with_param(self, read: Term, node: Syntax, scope: Scope) -> Term:
        """If the fact takes a param: the one that this file reaches, or else the policy's."""
        owner = read.args[0].type
        if not (isinstance(owner, Entity) and (name := self.environment.entities[owner.name][read.value].param)):
            return read
        if name == ASSIGNED:
            self.sharing.read(OWN_TEXT)
            return replace(read, args=(*read.args, const(self.annotations, LABELS, node.span)))
        if not (definition := scope.module.param_named(name) or (self._root and self._root.param_named(name))):
            return read
        given = self._reference(definition, node, (), scope)
        return replace(read, args=(*read.args, given)) if given.type != INVALID else given

    def _name(self, node: Syntax, scope: Scope) -> Term:
        if term := scope.names.get(node.word):
            if term.op is _VAR and term.value.partition("#")[0] == node.word:
                return Term(_VAR, term.type, node.span, value=term.value)
            return Term(_NAMED, term.type, node.span, (term,))
        if definition := self.definition(node, scope):
            return self._reference(definition, node, (), scope)
        if node.word in VARIABLES:
            return Term(_VAR, VARIABLES[node.word].type, node.span, value=node.word)
        if node.word in FUNCTIONS:
            raise fail("wrong-type", f"`{node.word}` is a function", node.span, f"write `{FUNCTIONS[node.word].usage}`")
        defined = (each for module in (scope.module, *scope.module.ancestors) for each in module.own.values())
        values = (each.name for each in defined if not each.versions[0].parameters)
        known = [*scope.names, *VARIABLES, *_WORDS, *scope.module.used, *values]
        aliased = [f"{alias}.{node.word}" for alias, used in scope.module.used.items() if node.word in used.visible()]
        advice = (
            suggest(aliased[0], aliased) if aliased else suggest(_FOREIGN_WORDS.get(node.word, node.word), known, 0)
        )
        advice = advice or f'define it with `let`, or if it is text write `"{node.word}"`'
        raise fail("unknown-name", f"there is no `{node.word}`", node.span, advice)

    def definition(self, node: Syntax, scope: Scope) -> Definition | None:
        """The `let` or param that a plain or qualified name means, if it means one."""
        words, part = [node.word], node
        while part.kind == "field":
            words.insert(0, (part := part.parts[0]).word)
        if part.kind != "name" or words[0] in scope.names:
            return None
        if len(words) == 1:
            found = scope.module.find(node.word, node.span)
            return found if found and found.kind != "type" else None
        is_value = words[0] not in scope.module.used and (words[0] in VARIABLES or self.definition(part, scope))
        module = scope.module.qualifier(".".join(words[:-1]))
        found = module.find(node.word, node.span) if module else None
        if is_value and not (found and words[0] not in VARIABLES):
            return None
        if module and not found:
            message = f"`{module.name}` has no `{node.word}`"
            raise fail("unknown-name", message, node.at_word, suggest(node.word, module.visible(), 30))
        return found

    def _call(self, node: Syntax, scope: Scope) -> Term:
        callee, args = node.parts[0], tuple(self.check(part, scope) for part in node.parts[1:])
        definition = self.definition(callee, scope)
        function = FUNCTIONS.get(callee.word) if callee.kind == "name" else None
        if definition and (definition.versions[0].parameters or not function):
            return self._reference(definition, node, args, scope)
        if function is None:
            advice = suggest(
                {"len": "count", "avg": "mean", "argmin": "min_by", "argmax": "max_by"}.get(callee.word, callee.word),
                [*FUNCTIONS, *scope.module.visible("let")],
                0,
            )
            raise fail("unknown-name", f"there is no function `{callee.span.text}`", callee.span, advice)
        if not function.fewest <= len(args) <= function.most:
            raise fail("wrong-type", f"`{callee.word}` takes other arguments", node.span, f"write `{function.usage}`")
        return invalid(node.span) if _any_invalid(args) else function.build(callee.word, node.span, *args)

    def _reference(self, definition: Definition, node: Syntax, args: tuple[Term, ...], scope: Scope) -> Term:
        parameters = definition.versions[0].parameters
        if len(args) != len(parameters):
            usage = f"{definition.name}({', '.join(parameters)})" if parameters else definition.name
            raise fail("wrong-type", f"`{definition.name}` takes other arguments", node.span, f"write `{usage}`")
        self.used.add(definition)
        version = len(definition.versions) - 1
        if scope.replaces and scope.replaces[0] is definition and scope.replaces[1]:
            version = scope.replaces[1] - 1
        term = self.instance(definition, version, args, node.span, scope.module)
        if definition.kind == "param" and term.op == Op.PARAM:
            return Term(Op.PARAM, term.type, node.span, term.args, term.value, term.optional)
        return Term(_NAMED, term.type, node.span, (term,), definition.name)

    def instance(
        self, definition: Definition, version: int, args: tuple[Term, ...], span: Span, caller: Module
    ) -> Term:
        """A definition's body for these arguments. Parameters have no types, so each call is checked as it stands."""
        # The body holds its arguments' places, so a literal is not taken for the same one in another file.
        identity = (definition, version, *[(arg.key, arg.type, arg.op is Op.CONST and arg.span.source) for arg in args])
        if identity not in self._instances:
            build, state = partial(self._body, definition, version, args, span, caller), self.sharing.state(definition)
            self._instances[identity] = self.sharing.call(identity[1:], state, args, build)
        reads, term = self._instances[identity]
        self.sharing.read(*reads)
        return term

    def _body(self, definition: Definition, version: int, args: tuple[Term, ...], span: Span, caller: Module) -> Term:
        if any(entry[:2] == (definition, version) for entry in self._open):
            advice = "the language has no recursion: use `sum`, `min` or `first` over a list"
            advice = "a type cannot hold itself" if definition.kind == "type" else advice
            raise fail("cycle", f"`{definition.name}` is defined through itself", span, advice)
        if len(self._open) > DEEPEST_TERM:
            raise fail("too-large", f"this is over {DEEPEST_TERM} definitions deep", span, "shorten the chain")
        written = definition.versions[version]
        if len(set(written.parameters)) < len(written.parameters):
            raise fail(
                "duplicate-key", f"two parameters of `{definition.name}` have one name", written.span, "rename one"
            )
        scope = Scope(written.module, dict(zip(written.parameters, args, strict=True)), (definition, version))
        self._open.append((definition, version, span, caller))
        try:
            if definition.kind == "param":
                term = self.guarded(lambda: self._param(definition, written, scope), written.span, scope.module)
            elif definition.kind == "input":
                term = self.guarded(lambda: input_term(definition, self.field_type(written)), span, scope.module)
            elif definition.kind == "type":
                term = const(None, self.field_type(written).type, written.span)
            else:
                term = self._let_body(definition, version, args, scope)
        finally:
            self._open.pop()
        return term

    def _param(self, definition: Definition, written: Written, scope: Scope) -> Term:
        earlier = partial(self.instance, definition, len(definition.versions) - 2, (), written.span, written.module)
        checker = ParamChecker(definition, self.check, earlier, self.simplifier, self.warnings)
        return checker.term(written, self.field_type(definition.settings["type"]), scope)

    def _let_body(self, definition: Definition, version: int, args: tuple[Term, ...], scope: Scope) -> Term:
        written = definition.versions[version]
        term = self.check(written.syntax, scope)
        if not version:
            return term
        wanted = self.instance(definition, 0, args, written.span, scope.module).type
        term = on_scale_of(wanted, term)  # the inherited rules count on it
        if not common(term.type, wanted):
            message = f"`{definition.name}` gives {describe(wanted)}, but this is {describe(term.type)}"
            self.problems.append(Diagnostic("wrong-type", message, term.span, units.unit_advice(wanted, term)))
            return invalid(term.span)
        return term

    def field_type(self, written: Written) -> Field:
        return declared_types.read_field(
            written.syntax, lambda name, span: self._alias(name, span, written.module), self.environment
        )

    def _alias(self, name: str, span: Span, module: Module) -> Type | None:
        definition = module.find(name, span)
        if not definition or definition.kind != "type":
            return None
        self.used.add(definition)
        return self.instance(definition, 0, (), span, module).type

    def _read_as(self, node: Syntax, scope: Scope) -> Term:
        call = self._field_call(node.parts[0], scope)
        text, *path = (self.check(part, scope) for part in (call.parts[1:] if call else node.parts[:1]))
        type = self.field_type(Written(node.parts[1], scope.module, node.span)).type
        type = Number("percent", whole=False) if type == PERCENT else type  # the text may be `12.5%`
        if call:
            return self._field_read(text, path[0], type, node.span)
        if text.type != INVALID and not common(text.type, TEXT):
            advice = "to drop a unit write `number(...)`; to drop a fraction, `trunc(...)`"
            raise fail("wrong-type", f"`as` reads text, but this is {describe(text.type)}", text.span, advice)
        if isinstance(type, Entity):
            raise fail("wrong-type", f"text cannot be read as {describe(type)}", node.parts[1].span)
        return Term(Op.READ_AS, type, node.span, (text,), type, optional=True)

    def _field_call(self, node: Syntax, scope: Scope) -> Syntax | None:
        """If it is a call of the built-in `field`."""
        if node.kind == "group":
            return self._field_call(node.parts[0], scope)
        if node.kind != "call" or len(node.parts) != 3 or (node.parts[0].kind, node.parts[0].word) != ("name", FIELD):
            return None
        own = self.definition(node.parts[0], scope)
        return None if own and own.versions[0].parameters else node

    def _field_read(self, owner: Term, path: Term, type: Type, span: Span) -> Term:
        if _any_invalid([owner, path]) or type == INVALID:
            return invalid(span)
        text = self.simplifier.simplify(path)
        term = field_read(owner, path, text.value if text.op == Op.CONST else None, type, span)
        if read := read_of(term):
            self.warnings += self.environment.misreadings(read)
        return term

    def loop(self, name: Syntax, source: Syntax, scope: Scope) -> tuple[Term, Term]:
        """The list that a `for` runs over, and its variable."""
        items = self.check(source, scope)
        if items.type != INVALID:
            items = self.guarded(lambda: as_list(items, "for")[0], source.span, scope.module)
        item_type = items.type.item if isinstance(items.type, List) else INVALID
        # A shipped file's loops share a variable unless it would hide one, so that a call on it is checked only once.
        at = name.at_word
        shared = f"{name.word}#{id(at.source)}"
        is_shared = is_shipped(at) and not any(shared in t.free for t in scope.names.values())
        variable = shared if is_shared else f"{shared}.{at.start}"
        return items, Term(_VAR, item_type, at, value=variable)

    def _loops(self, node: Syntax, clauses: list[Syntax], scope: Scope) -> Term:
        clause = clauses.pop(0)
        items, variable = self.loop(clause, clause.parts[0], scope)
        scope, guards = scope.bind(clause.word, variable), []
        while clauses and clauses[0].kind == "guard":
            guards.append(self.check(clauses.pop(0).parts[0], scope))
        body = self._loops(node, clauses, scope) if (nested := bool(clauses)) else self.check(node.parts[0], scope)
        if _any_invalid([items, body, *guards]):
            return invalid(node.span)
        guard = guards[0] if guards else const(True, BOOL, clause.span)
        for further in guards:
            check_fits(further, BOOL, "a condition")
            guard = (
                guard if further is guard else Term(Op.AND, BOOL, guard.span.through(further.span), (guard, further))
            )
        each = Term(Op.EACH, List(body.type), node.span, (items, guard, body), variable.value)
        return Term(Op.FLATTEN, body.type, node.span, (each,)) if nested else each


def _any_invalid(terms: list[Term] | tuple[Term, ...]) -> bool:
    return INVALID in [term.type for term in terms]
