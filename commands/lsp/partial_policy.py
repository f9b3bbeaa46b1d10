"""What can be known of a policy that is being typed: its statements that hold, linked to what they extend."""

import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ...cluster.kinds.registry import ENVIRONMENT
from ...core.boundary import real
from ...core.diagnostics import InputError, Source, Span
from ...dsl.checker.expressions import Checker
from ...dsl.checker.scope import Scope
from ...dsl.linker import catalog
from ...dsl.linker.document import Document
from ...dsl.linker.linker import Linker
from ...dsl.linker.modules import Block, Module
from ...dsl.linker.resolver import File, resolve
from ...dsl.syntax.parser import parse_expression, parse_file
from ...dsl.syntax.tokens import Statement, read_statements
from ...dsl.syntax.tree import is_shipped
from ...dsl.terms.term import Term
from ...dsl.terms.types import INVALID, Type

_MOST_REPAIRS = 10


class Draft:
    def __init__(self, source: Source, path: Path | None) -> None:
        self.source, self.path = source, path
        self.statements = read_statements(source.text)

    @property
    def module(self) -> Module:
        return self._linked[0]

    @property
    def inherited_blocks(self) -> list[Block]:
        module, linker = self._linked
        return [b for b in [*linker.blocks, *(block for block, _ in linker.dropped)] if b.module is not module]

    def term(self, text: str, names: dict[str, Term]) -> Term | None:
        """An expression, checked in this policy's scope; None if it has a mistake."""
        try:
            term = Checker(ENVIRONMENT, []).check(parse_expression(Source("", text)), Scope(self.module, names))
        except InputError:
            return None
        return None if term.type == INVALID else term

    def param_type(self, name: str) -> Type:
        """As declared, since its value may be what is being typed."""
        with suppress(InputError):
            if (found := self.module.find(name, self.source.line_span(1))) and found.kind == "param":
                return Checker(ENVIRONMENT, []).field_type(found.settings["type"]).type
        return INVALID

    @cached_property
    def _linked(self) -> tuple[Module, Linker]:
        """Statements at fault are blanked out, so that the others keep their places."""
        text = self.source.text
        if not _parses(text):
            text = _without(text, [each for each in self.statements if not _parses(text[each[0].start : each[-1].end])])
        for _ in range(_MOST_REPAIRS):
            source, linker = Source(self.source.name, text), Linker([])
            try:
                return linker.link(resolve(source, self.path)), linker
            except InputError as error:
                places = [d.span.start for d in error.diagnostics if d.span and d.span.source is source]
            at_fault = [s for s in self.statements if any(s[0].start <= place < s[-1].end for place in places)]
            text = _without(text, at_fault or [s for s in self.statements if s[0].text in ("extends", "use")])
        return Module(File(Document(self.source))), Linker([])


def file_of(span: Span) -> Path:
    """A shipped file is named as it lies in the package; any other by its path, since the server opens it by one."""
    return (catalog.shown_as if is_shipped(span) else real)(span.source.name)


def _parses(text: str) -> bool:
    try:
        parse_file(Source("", text))
    except InputError:
        return False
    return True


def _without(text: str, statements: list[Statement]) -> str:
    for statement in statements:
        start, end = statement[0].start, statement[-1].end
        text = text[:start] + re.sub(r"[^\n]", " ", text[start:end]) + text[end:]
    return text
