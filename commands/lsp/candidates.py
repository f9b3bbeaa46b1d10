"""What may stand at a place. Completion lists it; hover and go-to-definition pick the one that is written there."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from ...cluster.kinds.registry import ENVIRONMENT
from ...dsl.blocks import block_kinds, policy_schema
from ...dsl.checker.declared_types import type_names
from ...dsl.checker.functions import FUNCTIONS
from ...dsl.environment import VARIABLES
from ...dsl.linker.modules import Block
from ...dsl.syntax.tokens import Token, value_start
from ...dsl.syntax.tree import INFIX_WORDS, STATEMENT_WORDS
from ...dsl.terms.types import BOOL, INVALID, Field, Text
from . import symbols
from .scopes import RAW_VALUES, Place
from .symbols import Symbol

_VALUE_WORDS = ("if", "let", "not", "true", "false", "missing")


def candidates(place: Place) -> Iterable[Symbol]:
    token, first, module = place.token, place.statement[0], place.draft.module
    before = token.before
    if before is None:
        return [*_keywords(STATEMENT_WORDS), *symbols.kinds(block_kinds())]
    if first.text in ("extends", "use"):
        return _policies(place) if not token.follows("as") else ()
    if first.text == "policy":
        return ()
    if first.text == "drop" or (
        first.text == "override" and token in place.statement[1:3] and not token.follows("let")
    ):
        return _inherited_blocks(place)
    if _is_in_changed_name(place):
        owner = module.qualifier(_written(place, value_start(token), before)[:-1]) if before.text == "." else module
        found = symbols.definitions(owner, "param" if first.text == "set" else "let") if owner else ()
        return [each for each in found if each.definition and each.definition.module is not module]
    if before is first:
        return symbols.definitions(module, first.text)
    if before.text == "." and before.before:
        return _members(place, before.before)
    if _is_in_type(place):
        built_in = [
            Symbol(name, "Class", name, symbols.unit_note(type)) for name, type in type_names(ENVIRONMENT).items()
        ]
        return [*symbols.definitions(module, "type"), *built_in, *_keywords(("list", "map"))]
    if _is_at_key(place):
        return [key for key in _keys(place) if key.label not in place.given_keys]
    if place.key and place.key.choices:
        return symbols.choices(Text(place.key.choices))
    if before.ends_value:
        return _keywords(sorted(INFIX_WORDS))
    return _choices(place, before) or _values(place)


def _is_in_changed_name(place: Place) -> bool:
    """After `set` or `override let`, and before the value."""
    is_change = place.statement[0].text == "set" or [t.text for t in place.statement[:2]] == ["override", "let"]
    return is_change and not any(t.text in ("=", "(") and t.start < place.token.start for t in place.statement)


def _keywords(words: Iterable[str]) -> list[Symbol]:
    return [Symbol(word, "Keyword") for word in words]


def _written(place: Place, first: Token, last: Token) -> str:
    return place.draft.source.text[first.start : last.end]


def _policies(place: Place) -> Iterator[Symbol]:
    """The word at the place is found as the linker finds it, which prefers a copy beside the file."""
    path, module = place.draft.path, place.draft.module
    for reference, target in zip(module.document.references, module.file.targets, strict=True):
        written = module.document.span(reference)
        if written.start <= place.token.start < written.end:
            yield symbols.policy_file(written.text, target.document.source)
    yield from symbols.shipped_policies()
    for other in sorted(path.parent.glob("*.policy")) if path else ():
        if other != path:
            yield Symbol(json.dumps(other.name, ensure_ascii=False), "Module")


def _inherited_blocks(place: Place) -> list[Symbol]:
    blocks, kinds = place.draft.inherited_blocks, block_kinds()
    blocks = [b for b in blocks if place.statement[0].text != "drop" or not kinds[b.kind].inherited_from]
    if place.token is not place.statement[1]:
        return [_block(b) for b in blocks if b.kind == place.statement[1].text and not kinds[b.kind].single]
    targets = {block.kind: block.span if kinds[block.kind].single else None for block in blocks}
    found = [replace(kind, target=targets[kind.label]) for kind in symbols.kinds({k: kinds[k] for k in targets})]
    return found + (_keywords(["let"]) if place.statement[0].text == "override" else [])


def _block(block: Block) -> Symbol:
    label = block.name if re.fullmatch(r"[A-Za-z_]\w*", block.name, re.A) else json.dumps(block.name)
    return Symbol(label, "Class", f"{block.kind} {label}", comment=f"From {block.module.name}.", target=block.span)


def _members(place: Place, last: Token) -> list[Symbol]:
    written, names = _written(place, value_start(last), last), place.locals()
    term = place.draft.term(written, names)
    is_variable = written in names or (written in VARIABLES and written not in place.draft.module.used)
    owner = None if is_variable else place.draft.module.qualifier(written)
    return [
        *(symbols.definitions(owner, "let", "param", "input") if owner else ()),
        *(symbols.fields(term.type) if term else ()),
    ]


def _is_in_type(place: Place) -> bool:
    first, token = place.statement[0], place.token
    if first.text == "param" and not any(t.text == "=" and t.start < token.start for t in place.statement):
        return True
    if first.text == "input":
        return not place.bodies
    marks = [token, *token.brackets()]
    is_in_list = any(m.text == "[" and m.before is not None and m.before.follows("as") for m in marks)
    return first.text == "type" or is_in_list or any(mark.follows("as") for mark in marks)


def _is_at_key(place: Place) -> bool:
    token = place.token
    if not place.bodies or token.inside is not place.bodies[-1] or token.before is None:
        return False
    if token.follows(";"):
        return not any(t.text == "let" and t.inside is token.inside and t.start < token.start for t in place.statement)
    is_before_colon = any(t.text == ":" and t.before is token for t in place.statement)
    return is_before_colon or token.follows("{", ",") or (token.starts_line and token.before.ends_value)


def _keys(place: Place) -> Iterable[Symbol]:
    if (word := place.statement[0].text) not in ("param", "input"):
        return symbols.keys(place.kind) if place.kind else ()
    settings = policy_schema()["$defs"][word]["properties"]
    limits = [name for name in settings if name not in ("type", "default")]
    return [Symbol(name, "Property", name, settings[name].get("description", "")) for name in limits]


def _choices(place: Place, before: Token) -> list[Symbol]:
    """The words that a param takes after `set name =`, or that a value can equal."""
    if place.statement[0].text == "set" and before.text in ("=", "[", "{", ","):
        name = "".join(token.text for token in takewhile(lambda token: token.text != "=", place.statement[1:]))
        type = place.draft.param_type(name)
        if (bracket := place.token.inside) and bracket.text == "{":
            return symbols.map_keys(type) if bracket.follows("=") else []
        return _keywords(("true", "false")) if type == BOOL else symbols.choices(type)
    if before.text in ("==", "!=") and (last := before.before):
        term = place.draft.term(_written(place, value_start(last), last), place.locals())
        return [*symbols.choices(term.type), *_values(place)] if term else []
    return []


def _values(place: Place) -> list[Symbol]:
    module, found = place.draft.module, []
    for name, term in place.locals().items():
        if term.type == INVALID:
            found.append(Symbol(name, "Variable", name, target=term.span))
        else:
            doc = RAW_VALUES.get(name, "") if place.key and "value" in place.key.sees else ""
            found.append(symbols.typed(name, Field(term.type, doc), "Variable", term.span))
    defined = list(symbols.definitions(module, "let", "param", "input"))
    functions = [Symbol(name, "Function", function.usage, function.doc) for name, function in FUNCTIONS.items()]
    is_called = any(token.text == "(" and token.before is place.token for token in place.statement)
    if is_called:  # `min(...)` still means the function where `min` is also a value
        found = [each for each in defined if each.role == "Function"] + functions + found
    sees = place.key.sees if place.key else VARIABLES
    found += [symbols.policy_file(alias, used.document.source) for alias, used in module.used.items()] + defined
    found += [symbols.typed(name, field, "Variable") for name, field in VARIABLES.items() if name in sees]
    return found + functions + _keywords(_VALUE_WORDS)
