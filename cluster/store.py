"""Objects as read, each with where it was written, so that an error found at any later stage can be located."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import msgspec

from ..core.diagnostics import Diagnostic, InputError, Severity, Source, Span, suggest
from ..core.files import with_plain_newlines
from ..core.frozen import EMPTY
from .coverage import Coverage
from .wire import Object

if TYPE_CHECKING:
    from ..core.documents.reader import Located


MOST_WARNINGS = 50  # locating one parses its object again, and nobody reads more


KeyPath = tuple[str | int, ...]

T = TypeVar("T", covariant=True)
K = TypeVar("K", bound=Object)


_JSON_OPENING = re.compile(rb'\s*(\[\s*)?(\{\s*["}]|\])')


Extent = msgspec.Raw | tuple[int, int]  # an object's own bytes in JSON; its range of characters in YAML


@dataclass(eq=False)
class Dump:
    name: str
    data: bytes = field(repr=False)
    in_folder: bool = False
    coverage: Coverage = field(default_factory=Coverage)
    kind: str = ""  # of the items that name none, where the file's place says it
    holds: str = ""  # a resource and unit, as the user gave them after the path
    lists: Counter[str] = field(default_factory=Counter)  # the typed lists that were read, by their items' kind
    warnings: list[Diagnostic] = field(default_factory=list)

    @cached_property
    def is_json(self) -> bool:
        return bool(_JSON_OPENING.match(self.data))

    @cached_property
    def source(self) -> Source:
        """Only a diagnostic needs the text, which for a large dump is costly."""
        return Source(self.name, _text(self.data))

    def position(self, offset: int) -> int:
        """From a count of bytes to an index into `source`."""
        return len(_text(self.data[:offset]))

    def range_of(self, extent: Extent) -> tuple[int, int]:
        if isinstance(extent, tuple):
            return extent
        start = self.position(self.data.rfind(extent))  # of two equal objects, the last is the one kept
        return start, start + len(_text(bytes(extent)))


def _text(data: bytes) -> str:
    return with_plain_newlines(data.decode(errors="replace"))


class FieldError(Exception):
    """Something wrong at a path inside an object. Whoever knows the object gives it a place in a file."""

    def __init__(self, path: KeyPath, code: str, message: str, help: str | None = None, at_key: bool = False) -> None:
        super().__init__(message)
        self.path, self.code, self.message, self.help, self.at_key = path, code, message, help, at_key


def one_of(value: str, choices: Iterable[str], path: KeyPath) -> str:
    if value in choices:
        return value
    message = f"`{value}` is not a valid `{path[-1]}`" if value else f"`{path[-1]}` is missing"
    raise FieldError(path, "unknown-name", message, suggest(value, choices))


def given(value: str, path: KeyPath) -> str:
    if not value:
        raise FieldError(path, "missing-field", f"`{path[-1]}` is missing", f"add `{path[-1]}`")
    return value


class Found(msgspec.Struct, Generic[T], frozen=True, gc=False):
    kept: Any
    dump: Dump
    extent: Extent
    json: msgspec.Raw | bytes = b""
    is_in_file: ClassVar[bool] = True  # as opposed to written inside a test or a timeline

    @property
    def body(self) -> T:
        body: T = self.kept
        return body

    def error(self, fault: FieldError, within: KeyPath = ()) -> InputError:
        return InputError(self.diagnostic(fault, within, "error"))

    def diagnostic(self, fault: FieldError, within: KeyPath = (), severity: Severity = "warning") -> Diagnostic:
        span = self.span((*within, *fault.path), fault.at_key)
        return Diagnostic(fault.code, fault.message, span, fault.help, severity)

    def span(self, path: KeyPath = (), at_key: bool = False) -> Span:
        """Parses the object's own text again, this time keeping positions. A collection gives its first line."""
        source = self.dump.source
        start, end = self.dump.range_of(self.extent)
        indent = 0 if self.dump.is_json else start - source.text.rfind("\n", 0, start) - 1
        if document := _parse(Source(source.name, " " * indent + source.text[start:end])):
            inner = document.key_span(path) if at_key else document.span(path)
            start, end = start - indent + inner.start, start - indent + inner.end
        line_end = source.text.find("\n", start, end)
        return Span(source, start, end if line_end < 0 else line_end)


def _parse(excerpt: Source) -> "Located | None":
    from ..core.documents.reader import load_located  # importing yaml is slow, and sound JSON has no need of it

    try:
        return next(iter(load_located(excerpt)), None)
    except InputError:
        return None  # it cannot stand alone, as when it uses an anchor of another item


DEFAULT_NAMESPACE = "default"
NAMESPACE_NAME = r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?"

ByKind = defaultdict[type[Object], list[Found[Any]]]


class Other(Object, frozen=True):
    """A manifest of a kind that scheduling does not read, and that may make pods."""

    value: dict[str, Any] = EMPTY  # all of it

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    @property
    def key(self) -> tuple[type[Object], str, str]:
        namespace, name = identity(self)
        return Other, namespace, f"{self.kind}.{self.group}".rstrip(".") + f"/{name}"


@dataclass
class Objects:
    """By kind, namespace and name, in the order first met. Of two with one name, the last is kept."""

    found: dict[tuple[type[Object], str, str], Found[Any]] = field(default_factory=dict)
    other_kinds: dict[str, Found[Any]] = field(default_factory=dict)  # one of each kind that is not read
    warnings: list[Diagnostic] = field(default_factory=list)
    coverage: Coverage = field(default_factory=Coverage)
    scheduler_pods: dict[tuple[str, str], msgspec.Raw | bytes] = field(default_factory=dict)  # those that may run one
    config_maps: dict[str, tuple[dict[str, str], bool]] = field(default_factory=dict)  # with whether it is private

    def of(self, kind: type[K]) -> list[Found[K]]:
        return [found for key, found in self.found.items() if key[0] is kind]

    def by_kind(self) -> ByKind:
        """One pass, for a reader of many kinds."""
        groups: ByKind = defaultdict(list)
        for key, found in self.found.items():
            groups[key[0]].append(found)
        return groups


def identity(body: Object) -> tuple[str, str]:
    """The namespace and name of an object that has both."""
    return body.metadata.namespace or DEFAULT_NAMESPACE, body.metadata.name


def kind_of(body: Object) -> str:
    return body.kind if isinstance(body, Other) else type(body).__name__
