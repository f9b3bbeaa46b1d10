"""What `snapshot` wrote."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.text import Text

from ...report.terminal import line, some

if TYPE_CHECKING:
    from .run import SavedSnapshot


def capture_lines(captured: "SavedSnapshot", file: str) -> Iterator[Text]:
    yield line("wrote ", (file, "bold"), ": ", ", ".join(f"{n:,} {kind}" for kind, n in captured.counts.items()))
    yield line(f"  annotations kept: {some(captured.annotations, 20) or 'none'}")
    if captured.fields:
        yield line(f"  fields kept: {some(captured.fields, 20)}")
    if captured.inputs:
        yield line(f"  inputs kept: {some(captured.inputs, 20)}")
    if captured.unread:
        yield line("  not read: ", ", ".join(f"{kind} ({why})" for kind, why in sorted(captured.unread.items())))
    if captured.readable is not None:
        yield line("  names are replaced, and schedulers' messages left out. Still readable:")
        yield from (line(f"    {text}") for text in captured.readable)
