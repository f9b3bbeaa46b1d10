"""The policy document: plain JSON, with the place of each of its parts in the file it came from."""

import re
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from ...core.diagnostics import Diagnostic, InputError, Label, Source, Span, fail, suggest
from ..blocks import block_kinds, holds_text
from ..syntax.parser import parse, parse_file
from ..syntax.tree import Syntax

LARGEST_POLICY = 1_000_000  # characters
Path = tuple[str | int, ...]


@dataclass(eq=False)
class Document:
    source: Source
    data: dict[str, Any] = field(default_factory=dict)
    value_spans: dict[Path, Span] = field(default_factory=dict)
    key_spans: dict[Path, Span] = field(default_factory=dict)
    trees: dict[Path, Syntax] = field(default_factory=dict)  # what is already parsed
    problems: list[Diagnostic] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Document {self.source.name}>"

    def span(self, path: Path) -> Span:
        return self.value_spans.get(path) or (self.key_span(path) if path else self.source.line_span(1))

    def key_span(self, path: Path) -> Span:
        return self.key_spans.get(path) or self.value_spans.get(path) or self.span(path[:-1])

    def at(self, path: Path) -> Any:
        value: Any = self.data
        for step in path:
            value = value[step]
        return value

    def listed(self, key: str) -> list[Path]:
        """The place of each item, under a key that takes one or a list."""
        value = self.data.get(key, [])
        return [(key,)] if isinstance(value, str) else [(key, index) for index in range(len(value))]

    @property
    def policy_name(self) -> str:
        return self.data.get("policy") or PurePath(self.source.name).stem

    @property
    def references(self) -> list[Path]:
        """The places that name other files."""
        return [*self.listed("extends"), *(("use", alias) for alias in self.data.get("use", {}))]

    def syntax(self, path: Path) -> Syntax:
        """Strings of a YAML or JSON document stay `source` nodes: only the checker knows if one is plain text."""
        if path in self.trees:
            return self.trees[path]
        value, span = self.at(path), self.span(path)
        if isinstance(value, list):
            return Syntax("items", span, tuple(self.syntax((*path, i)) for i in range(len(value))))
        if isinstance(value, dict):
            places = {key: self.key_span((*path, key)) for key in value}
            pairs = (Syntax("pair", at, (self.syntax((*path, key)),), key, at) for key, at in places.items())
            return Syntax("record", span, tuple(pairs))
        if value is None or isinstance(value, bool):
            return Syntax("word", span, word="missing" if value is None else str(value).lower())
        return Syntax("source", span, word=str(value))


def parse_embedded(node: Syntax, start: str = "expression") -> Syntax:
    """Parses a `source` node. Quotes, escapes and folded lines shift its text, so each character is found in turn."""
    written, offsets, cursor = node.span.text, [], 0
    if written[:1] == '"':
        written = re.sub(r"\\(u....|x..|[nrt])", lambda escape: " " * len(escape[0]), written)
    elif written[:1] in ("|", ">"):
        cursor = written.find("\n") + 1
    for character in node.word:
        found = -1 if character.isspace() else written.find(character, cursor)
        offsets.append(node.span.start + (cursor if found < 0 else found))
        cursor = cursor if found < 0 else found + 1

    def locate(first: int, end: int) -> Span:
        return Span(node.span.source, offsets[first], offsets[end - 1] + 1) if end > first else node.span

    tree: Syntax = parse(node.word, start, locate)
    return tree


def is_policy_text(source: Source) -> bool:
    """As opposed to YAML or JSON. The first word tells, whatever the file is called."""
    start = re.sub(r"\A(\s|#.*)*", "", source.text[:100_000])
    return source.name.endswith(".policy") if not start else not re.match(r"""[-{\["'%]|[\w$./-]+[ \t]*:""", start)


def check_size(source: Source) -> None:
    if len(source.text) > LARGEST_POLICY:
        message = f"a policy holds at most {LARGEST_POLICY:,} characters"
        raise fail("too-large", message, Span(source, 0, 1), "split it, and join the parts with `extends`")


def read_document(source: Source) -> Document:
    check_size(source)
    document = _TextReader(source).read() if is_policy_text(source) else _from_data(source)
    if not document.data and not document.problems:
        raise fail("syntax", "this policy is empty", source.line_span(1), "start it with `policy NAME`")
    return document


def _from_data(source: Source) -> Document:
    document = data_document(source, "keys such as `extends` and `set`")
    if "apiVersion" in document.data:
        message, advice = "this is a Kubernetes object, not a policy", "a policy has keys such as `extends` and `set`"
        raise fail("wrong-type", message, document.key_span(("apiVersion",)), advice)
    return document


def data_document(source: Source, holding: str) -> Document:
    """A YAML or JSON file of one of our own formats, which is a map of what `holding` describes."""
    from ...core.documents.reader import load_located  # PyYAML is slow to import, and most policies are text

    documents = load_located(source)
    if not documents:
        return Document(source)
    located = documents[0]
    if len(documents) > 1 or not isinstance(located.value, dict):
        raise fail("wrong-type", f"this file holds one document, a map with {holding}", documents[-1].span(()))
    # A section whose entries are all commented out reads as null.
    data = {key: value for key, value in located.value.items() if value is not None}
    document = Document(source, data, problems=list(located.duplicates))
    waiting: list[tuple[Path, Any]] = [((), data)]
    for path, value in waiting:
        if path:
            document.value_spans[path], document.key_spans[path] = located.span(path), located.key_span(path)
        if isinstance(value, dict | list):
            steps = value if isinstance(value, dict) else range(len(value))
            waiting += [((*path, step), value[step]) for step in steps]
    return document


class _TextReader:
    def __init__(self, source: Source) -> None:
        self.document = Document(source)

    def read(self) -> Document:
        for statement in parse_file(self.document.source):
            try:
                self._statement(statement, ())
            except InputError as error:
                self.document.problems += error.diagnostics
        return self.document

    def _statement(self, node: Syntax, under: Path) -> None:
        match node.kind:
            case "header":
                self._put(("policy",), node.word, node.at_word)
            case "extends":
                for reference in node.parts:
                    self._append("extends", reference.word, reference.span)
            case "use":
                reference, alias = node.parts[0], node.parts[-1]
                name = re.split(r"[./]", re.sub(r"\.(policy|ya?ml|json)$", "", alias.word))[-1]
                self._put(("use", name), reference.word, alias.span, reference.span)
            case "drop":
                self._append("drop", node.word, node.at_word)
            case "alias":
                self._expression(("type", node.word), node.parts[0], node.at_word)
            case "set":
                self._expression(("set", node.word), node.parts[0], node.at_word)
            case "param":
                self._put(("param", node.word), {}, node.at_word)
                self._expression(("param", node.word, "type"), node.parts[0], node.parts[0].span)
                self._expression(("param", node.word, "default"), node.parts[1], node.parts[1].span)
                for body in node.parts[2:]:
                    self._body(("param", node.word), body)
            case "input":
                self._put(("input", node.word), {}, node.at_word)
                self._expression(("input", node.word, "type"), node.parts[0], node.parts[0].span)
                for body in node.parts[1:]:
                    self._body(("input", node.word), body)
            case "definition":
                parameters = [name.word for part in node.parts[:-1] for name in part.parts]
                head = f"{node.word}({', '.join(parameters)})" if parameters else node.word
                self._expression((*under, "let", head), node.parts[-1], node.at_word)
            case "override":
                self._statement(node.parts[0], ("override",))
            case _:
                self._block(node, under)

    def _block(self, node: Syntax, under: Path) -> None:
        kind, name = block_kinds().get(node.word), node.parts[0] if len(node.parts) > 1 else None
        if kind is None:
            raise fail(
                "unknown-name", f"there is no `{node.word}` block", node.at_word, suggest(node.word, block_kinds())
            )
        if kind.single and name:
            raise fail("syntax", f"a policy has one `{node.word}` block, so it takes no name", name.span, "remove it")
        path = (*under, node.word) if kind.single else (*under, node.word, name.word if name else node.word)
        self._put(path, {}, name.span if name else node.at_word)
        self._body(path, node.parts[-1])

    def _body(self, path: Path, body: Syntax) -> None:
        for node in body.parts:
            if node.kind == "entry":
                self._expression((*path, node.word), node.parts[0], node.at_word, holds_text((*path, node.word)))
                continue
            name, *loops, inner = node.parts
            self.document.key_spans.setdefault((*path, node.word), node.at_word)
            self._put((*path, node.word, name.word), {}, name.span)
            for loop in loops:
                self._put((*path, node.word, name.word, "for"), loop.word, loop.at_word)
                self._expression((*path, node.word, name.word, "in"), loop.parts[0], loop.span)
            self._body((*path, node.word, name.word), inner)

    def _expression(self, path: Path, node: Syntax, key: Span, as_text: bool = False) -> None:
        """Literal numbers and text go in as JSON values, so that the schema can judge them."""
        value: Any = node.span.text
        if as_text:
            value = node.word if node.kind == "text" else {"expression": value}
        elif re.fullmatch(r"-?\d{1,30}(\.\d{1,30})?", value, re.ASCII):
            value = float(value) if "." in value else int(value)
        self._put(path, value, key, node.span)
        self.document.trees[path] = node

    def _append(self, key: str, value: str, span: Span) -> None:
        items = self.document.data.setdefault(key, [])
        self.document.value_spans[key, len(items)] = span
        items.append(value)

    def _put(self, path: Path, value: Any, key: Span, value_span: Span | None = None) -> None:
        holder: Any = self.document.data
        for step in path[:-1]:
            holder = holder.setdefault(step, {}) if isinstance(holder, dict) else holder
        if not isinstance(holder, dict) or path[-1] in holder:
            first = Label(self.document.key_span(path), "first given here")
            message = f"`{path[-1]}` is given twice"
            raise InputError(Diagnostic("duplicate-key", message, key, "keep one of them", labels=(first,)))
        holder[path[-1]] = value
        self.document.key_spans[path], self.document.value_spans[path] = key, value_span or key
