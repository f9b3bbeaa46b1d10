"""Lines of styled text. Users' text is never read as markup, and its control characters are shown, not obeyed."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from rich.console import Console
from rich.text import Text

Part = str | tuple[str, str] | Text  # a tuple is text and its style
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
WIDTH_WHEN_PIPED = 200


def printable(text: str) -> str:
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def line(*parts: Part) -> Text:
    text = Text()
    for part in parts:
        if isinstance(part, Text):
            text.append_text(part)
        else:
            content, style = (part, "") if isinstance(part, str) else part
            text.append(printable(content), style or None)
    return text


def table(rows: Iterable[Sequence[Part]], indent: str = "  ", right: Collection[int] = ()) -> list[Text]:
    """Columns padded to their widest cell. Those in `right` align to the right."""
    cells = [[line(cell) for cell in row] for row in rows]
    widths = [max(row[i].cell_len for row in cells if i < len(row)) for i in range(max(map(len, cells), default=0))]
    lines = []
    for row in cells:
        text = Text(indent)
        for index, cell in enumerate(row):
            padding = " " * (widths[index] - cell.cell_len)
            text.append_text(line(padding, cell, "  ") if index in right else line(cell, padding, "  "))
        text.rstrip()
        lines.append(text)
    return lines


def wrapped(text: Text, width: int, under: Text) -> Iterator[Text]:
    """Broken between words. Each line after the first begins with `under`."""
    least = len(under)
    while len(text) > width and (cut := text.plain.rfind(" ", least + 1, width + 1)) > 0:
        head, rest = text[:cut], text[len(text) - len(text.plain[cut:].lstrip()) :]
        head.rstrip()
        yield head
        text = line(under, rest)
    yield text


def fitted(lines: Iterable[Text], width: int) -> Iterator[Text]:
    """Long lines go on under themselves, a little further in."""
    for text in lines:
        yield from wrapped(text, width, Text(" " * (len(text) - len(text.plain.lstrip()) + 2)))


def heading(answer: Part, facts: Iterable[str], width: int) -> Iterator[Text]:
    """A report's first line. What the answer rests on stands beside it, or below if there is no room."""
    first, rest = line(answer), line((" · ".join(filter(None, facts)), "dim"))
    if not rest:
        yield first
    elif first.cell_len + 4 + rest.cell_len <= width:
        yield line(first, "    ", rest)
    else:
        yield from (first, line("  ", rest))


def failure_lines(condition: str | None) -> list[Text]:
    """Of `--fail-if`."""
    return [line("  ", ("failed", "bold red"), f": {condition}")] if condition else []


def left_out(count: int, most: int, noun: str = "", indent: str = "  ") -> Iterator[Text]:
    """Ends a list that shows `most` of its `count` items."""
    if count > most:
        more = counted(count - most, f"more {noun}") if noun else f"{count - most:,} more"
        yield line((f"{indent}and {more}, which -o json lists", "dim"))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some(names: Sequence[str], most: int = 3) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[: max(width - 1, 1)] + "…"


def screen_width(stderr: bool = False) -> int | None:
    console = Console(stderr=stderr)
    return console.width if console.is_terminal else None


def width(stderr: bool = False) -> int:
    return screen_width(stderr) or WIDTH_WHEN_PIPED


def show(lines: Iterable[Text], stderr: bool = False) -> None:
    if lines := list(lines):
        Console(stderr=stderr, highlight=False).print(Text("\n").join(lines), soft_wrap=True)
