"""Files in our own YAML formats, such as tests and timelines."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from ..core.boundary import follow
from ..core.diagnostics import InputError, Source, Span, fail, suggest
from ..core.documents.cursor import Cursor
from ..core.files import nearest_file
from ..dsl.linker.document import data_document


def open_checked(source: Source, schema: str, holding: str) -> Cursor:
    """Raises InputError unless it meets schemas/<schema>.json. `holding` describes its keys."""
    from ..dsl.linker.schema import checked  # jsonschema is slow to import

    document = checked(data_document(source, holding), schema)
    return Cursor(document.data, (), document)


def file_named(name: Cursor, other_names: Iterable[str] = ()) -> Path:
    """`other_names` are what else it might have meant."""
    referrer = name.span.source.name
    path = Path(referrer).parent / name.as_text
    follow(referrer, path)
    if not os.path.exists(path):  # `Path.exists` raises on a name that is too long
        advice = nearest_file(path, other_names)
        raise fail("unreadable", f"`{path}` does not exist", name.span, advice or "paths are relative to this file")
    return path


def unknown(what: str, name: str, known: Collection[str], span: Span) -> InputError:
    return fail("unknown-name", f"there is no {what} `{name}`", span, suggest(name, known))
