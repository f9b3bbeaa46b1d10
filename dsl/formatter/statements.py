"""Policy text in its standard layout."""

from ...core.diagnostics import InputError, Source, fail
from ..linker.document import check_size
from ..syntax.parser import parse_file
from ..syntax.tokens import scan
from ..syntax.tree import INFIX_WORDS, Syntax
from .expressions import ExpressionPrinter, joined, plain_word, spaced
from .layout import HARD, LINE, SPACE, Break, Group, Indented, Piece, Row, Word, lay_out
from .words import Words


def format_policy(source: Source) -> str:
    """Raises InputError if the text does not parse. The result is read back, and must hold what the source does."""
    check_size(source)
    statements = parse_file(source)
    text = lay_out(_StatementPrinter(Words(source.text)).file(statements))
    if text != source.text and not _says_the_same(text, statements, source):
        message = f"formatting would change what `{source.name}` says, so it was left as it is"
        raise fail("internal", message, source.line_span(1), "this is a fault in schedpolicy: please report it")
    return text


def _says_the_same(text: str, statements: list[Syntax], source: Source) -> bool:
    try:
        again = parse_file(Source(source.name, text))
    except InputError:
        return False
    return [*map(_shape, again)] == [*map(_shape, statements)] and _comments(text) == _comments(source.text)


def _shape(node: Syntax) -> tuple[object, ...]:
    return node.kind, plain_word(node), *map(_shape, node.parts)


def _comments(text: str) -> list[str]:
    return [found[0].rstrip() for found in scan(text) if found.lastgroup == "comment"]


class _StatementPrinter(ExpressionPrinter):
    def file(self, statements: list[Syntax]) -> Piece:
        pieces = []
        for statement in statements:
            pieces.append(self._statement(statement))
            self.words.keep_blank_line()
        return Row(*joined(HARD, [*pieces, *self.words.last_comments()]))

    def _statement(self, node: Syntax) -> Piece:
        take, parts = self.take, node.parts
        match node.kind:
            case "header":
                return spaced(take("policy"), take(node.at_word))
            case "extends":
                pieces = [spaced(take("extends"), take(parts[0].span))]
                for part in parts[1:]:
                    before = HARD if pieces[-1].has_comment_beside else LINE
                    pieces += [Word(","), Group(Indented(before, take(part.span)))]
                return Row(*pieces)
            case "use":
                reference = spaced(take("use"), take(parts[0].span))
                return spaced(reference, take("as"), take(parts[1].span)) if parts[1:] else reference
            case "drop":
                return spaced(take("drop"), take(node.at_word, plain_word(node)))
            case "override":
                return spaced(take("override"), self._statement(parts[0]))
            case "alias" | "set":
                keyword = take("type" if node.kind == "alias" else "set")
                return self.assigned(spaced(keyword, take(node.at_word), take("=")), parts[0])
            case "param":
                name = Row(take("param"), SPACE, take(node.at_word), take(":"))
                value = self.assigned(spaced(name, self.expression(parts[0]), take("=")), parts[1])
                return spaced(value, *map(self._body, parts[2:]))
            case "input":
                name = Row(take("input"), SPACE, take(node.at_word), take(":"))
                return spaced(name, self.expression(parts[0]), *map(self._body, parts[1:]))
            case "definition":
                name = Row(
                    take("let"), SPACE, take(node.at_word), *[self.listed("()", p.parts, "") for p in parts[:-1]]
                )
                return self.assigned(spaced(name, take("=")), parts[-1])
            case "entry":
                return self.assigned(Row(take(node.at_word), take(":")), parts[0], hangs=True)
        return spaced(take(node.at_word), *map(self.expression, parts[:-1]), self._body(parts[-1]))

    def _body(self, node: Syntax) -> Piece:
        """A body stays open if its author began a new line after the brace."""
        is_open = bool(node.parts) and "\n" in node.span.source.text[node.span.start : node.parts[0].span.start]
        return self.enclosed("{}", node.parts, self._statement, _before_key, Break(" ", always=is_open))


def _before_key(node: Syntax) -> Piece:
    """Without a comma, a key such as `in` would continue the value before it."""
    return Break(", ", "," if node.word in INFIX_WORDS else "")
