"""CSV as spreadsheets save it: with any of three delimiters, and perhaps a title above the header."""

import csv
import io
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from ..diagnostics import Diagnostic, Source, Span, fail
from .errors import paste_error


class Line(NamedTuple):
    """A row. It takes several lines if a quoted cell does."""

    cells: list[str]
    first: int
    last: int


class Sheet:
    def __init__(self, source: Source, start: int, warnings: list[Diagnostic], row_word: str = "row") -> None:
        """`start` is where the header's line begins. A title's lines are left blank, so that line numbers hold."""
        if typo := paste_error(source, 0, start):
            raise typo
        above = source.text[:start].split("\n")
        if unread := [number for number, line in enumerate(above, 1) if line.strip(',;\t "') not in ("", "sep=")]:
            message, advice = "what stands above the header was not read", f"move any {row_word} below it"
            warnings.append(Diagnostic("above-header", message, source.line_span(unread[0]), advice, "warning"))
        self.source, self._text = source, "\n" * (len(above) - 1) + source.text[start:]
        self.delimiter = max(",;\t", key=self._text.lstrip().partition("\n")[0].count)

    def lines(self) -> Iterator[Line]:
        """The header, and then each row that is not empty."""
        reader = csv.reader(io.StringIO(self._text), delimiter=self.delimiter, skipinitialspace=True, strict=True)
        width = last = 0
        try:
            for written in reader:
                line, last = Line([cell.strip() for cell in written], last + 1, reader.line_num), reader.line_num
                width = width or len(line.cells) * any(line.cells)
                if any(line.cells[width:]):
                    advice = f"put a cell that holds `{self.delimiter}` in quotes"
                    raise fail("syntax", "this row has more cells than the header", self.source.line_span(last), advice)
                if any(line.cells):
                    yield line
        except csv.Error as error:
            span = self.source.line_span(reader.line_num)
            raise fail("syntax", f"this is not CSV: {error}", span, "check its quotes") from None

    def span(self, line: Line, column: int) -> Span:
        """Of one cell, or of the row's end if it is too short to have it."""
        start, end = self.source.line_span(line.first).start, self.source.line_span(line.last).end
        cell = next(islice(self._cell.finditer(self.source.text, start, end), column, None), None)
        return Span(self.source, *cell.span(1)) if cell else Span(self.source, end, end)

    @cached_property
    def _cell(self) -> re.Pattern[str]:
        return re.compile(rf' *("(?:[^"]|"")*+"|[^{self.delimiter}]*)(?:{self.delimiter}|\Z)')
