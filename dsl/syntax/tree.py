"""The tree that the parser builds."""

from msgspec import Struct

from ...core.diagnostics import Source, Span

STATEMENT_WORDS = ("policy", "extends", "use", "param", "input", "let", "type", "set", "override", "drop")

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")

# The keywords that may follow a value and carry its expression on.
INFIX_WORDS = frozenset({"and", "as", "div", "else", "for", "if", "in", "is", "mod", "not", "or", "then"})


class Syntax(Struct, eq=False):
    """A statement, expression or type. `kind` is its rule in the grammar, or its operator.

    `word` is the name, key or literal that it carries, and `word_span` where that stands.
    """

    kind: str
    span: Span
    parts: tuple["Syntax", ...] = ()
    word: str = ""
    word_span: Span | None = None
    depth: int = 1

    def __repr__(self) -> str:
        return f"<Syntax {self.kind} at {self.span.place}>"

    @property
    def at_word(self) -> Span:
        return self.word_span or self.span


class ShippedSource(Source):
    """A file of `rules/`."""


def is_shipped(span: Span) -> bool:
    return isinstance(span.source, ShippedSource)
