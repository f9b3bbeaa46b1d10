"""Finds the configs in a file: its own documents, the text held by its ConfigMaps, and a simulator export's."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace

from ..core.diagnostics import Diagnostic, InputError, Label, Source, Span
from ..core.located import load_located
from .drafts import Draft
from .values import Value, objects_in

_PROPERTIES = re.compile(r"([&!]\S*\s+)*")
_DOUBLE_QUOTED = re.compile(r"\\u[0-9a-fA-F]{4}|\\U[0-9a-fA-F]{8}|\\x[0-9a-fA-F]{2}|\\.|\S", re.DOTALL)
_SINGLE_QUOTED = re.compile(r"''|\S")
_UNQUOTED = re.compile(r"\S")


@dataclass(frozen=True)
class Dialect:
    """One scheduler's config format."""

    sign: re.Pattern[str]  # text without it is not parsed, so others' broken files are not blamed on this format
    recognises: Callable[[Value], bool]
    read: Callable[[Value], list[Draft]]


def find_configs(
    source: Source, dialects: Collection[Dialect], diagnostics: list[Diagnostic]
) -> Iterator[tuple[Dialect, Value]]:
    def has_sign(text: object) -> bool:
        return isinstance(text, str) and any(dialect.sign.search(text) for dialect in dialects)

    def recognised(value: Value) -> Iterator[tuple[Dialect, Value]]:
        for dialect in dialects:
            if dialect.recognises(value):
                _report_duplicates(value)
                yield dialect, value

    if not has_sign(source.text):
        return
    for document in _documents(source, lambda span: span, diagnostics):
        for item in objects_in(document):
            yield from recognised(item)
            yield from recognised(item["schedulerConfig"])
            if item["kind"].raw == "ConfigMap" and isinstance(item["data"].raw, dict):
                for held in (item["data"][key] for key, text in item["data"].raw.items() if has_sign(text)):
                    yield from (found for inner in _held(held) for found in recognised(inner))


def held_by(string: Value) -> Value:
    """The document that a ConfigMap's value holds as text. It is absent if that is empty or faulty."""
    if not (documents := _held(string) if string.text() else []):
        return replace(string, raw=None)
    _report_duplicates(documents[0])
    return documents[0]


def _report_duplicates(value: Value) -> None:
    value.diagnostics.extend(_moved(found, value.in_file) for found in value.document.duplicates)


def _held(string: Value) -> list[Value]:
    return _documents(
        Source(string.span.source.name, string.raw), _locator(string.span, string.raw), string.diagnostics
    )


def _documents(source: Source, in_file: Callable[[Span], Span], diagnostics: list[Diagnostic]) -> list[Value]:
    try:
        return [Value(document.value, (), document, in_file, diagnostics) for document in load_located(source)]
    except InputError as error:
        diagnostics.extend(_moved(found, in_file) for found in error.diagnostics)
        return []


def _moved(diagnostic: Diagnostic, in_file: Callable[[Span], Span]) -> Diagnostic:
    labels = tuple(Label(in_file(label.span), label.text) for label in diagnostic.labels)
    return replace(diagnostic, span=diagnostic.span and in_file(diagnostic.span), labels=labels)


def _locator(string: Span, text: str) -> Callable[[Span], Span]:
    """Maps places in a string's text to where they are written. Folding and indenting change only white space."""
    visible = [index for index, character in enumerate(text) if not character.isspace()]
    written = dict(zip(visible, _visible_characters(string), strict=False))

    def in_file(span: Span) -> Span:
        inside = [written[index] for index in range(span.start, span.end) if index in written]
        if inside:
            return Span(string.source, inside[0][0], inside[-1][1])
        end = next((written[index][1] for index in range(span.start, -1, -1) if index in written), string.start)
        return Span(string.source, end, end)

    return in_file


def _visible_characters(string: Span) -> Iterator[tuple[int, int]]:
    """Where each character of a YAML string that is not white space starts and ends."""
    file = string.source.text
    properties = _PROPERTIES.match(file, string.start)
    start = properties.end() if properties else string.start
    style = file[start : start + 1]
    if style in ("|", ">"):
        pattern, start = _UNQUOTED, file.find("\n", start)
    elif style in ('"', "'"):
        pattern, start = _DOUBLE_QUOTED if style == '"' else _SINGLE_QUOTED, start + 1
    else:
        pattern = _UNQUOTED
    return (match.span() for match in pattern.finditer(file, start, string.end) if not _is_escaped_space(match[0]))


def _is_escaped_space(written: str) -> bool:
    if len(written) > 2:
        return chr(int(written[2:], 16)).isspace()
    return len(written) == 2 and (written[1].isspace() or written[1] in "tnvfrN_LP")
