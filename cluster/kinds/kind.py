"""How a kind of object is declared. Reading, listing, saving, anonymizing and the documented role follow from it."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime
from typing import Any, Generic, TypeVar

from ..model import Pod, Snapshot
from ..store import DEFAULT_NAMESPACE, Found
from ..table import Grouping, Key, Table
from ..wire import Object
from .plausibility import Readings

W = TypeVar("W", bound=Object)
V = TypeVar("V")

Json = dict[str, Any]


@dataclass(eq=False)
class Kind(Generic[W, V]):
    """`struct` has the fields that are read, and its name is the kind's. A snapshot holds what `convert` gives."""

    group: str
    version: str
    plural: str
    struct: type[W]
    convert: Callable[[W], V] | None = None
    _: KW_ONLY
    written_as: str = ""  # its `kind`, if another listed one has the same and so the struct is named otherwise
    namespaced: bool = True
    is_required: bool = False  # there is no answer without it
    is_workload: bool = False
    is_listed: bool = True  # it is read from a live cluster, and saved

    # Reading.
    in_bundle: tuple[str, ...] = ()  # its names under a support bundle's `cluster-resources`
    in_dump: type[Object] | None = None  # a lighter subclass of `struct`, for an object that is no manifest
    in_simulator: str = ""  # its key in an export of kube-scheduler-simulator
    repair: Callable[[W], tuple[W, str]] | None = None  # reads unknown values so as to promise least, and says how
    applied: Callable[[V, V], V] = lambda _, new: new  # what a manifest makes of the one that a snapshot has
    with_json: Callable[[V, bytes], V] | None = None  # gives a converted object what its struct leaves out
    measure: Callable[[Snapshot, list[Found[W]], Readings], None] | None = None  # puts usage on nodes and pods
    measured_at: Callable[[W], datetime | None] | None = None

    # Saving.
    annotations: Collection[str] = ()  # those that loading reads
    numbers: Collection[str] = ()  # more of them, which hold a whole number and so name nobody
    trim: Callable[[W, Json], None] | None = None  # takes out of what is to be saved that which is not read
    words: Mapping[str, Collection[str]] = field(default_factory=dict)  # by field: the values that name nobody
    # By the key of a label or annotation that loading reads, on any object: its value with the names in it replaced.
    renamed: Mapping[str, Callable[[str, Callable[[str], str]], str]] = field(default_factory=dict)
    can_be_renamed: bool = True  # if not, an anonymized snapshot leaves it out

    # When it could not be read. It is needed if a policy reads a fact or variable that comes from it, and both hold.
    variables: tuple[str, ...] = ()
    dumped_with: str = ""  # a plain dump that has neither this kind nor that one says nothing of this one
    needed_by: Callable[[Snapshot, Sequence[Pod], str], bool] = lambda *_: True  # the pods decided on, and the fact
    needed_in: Callable[[Snapshot, Sequence[Pod]], bool] = lambda *_: True  # the pods of a run; it is asked once

    def __post_init__(self) -> None:
        self.name = self.struct.__name__
        self.written_as = self.written_as or self.name
        self.api_version = f"{self.group}/{self.version}".removeprefix("/")
        self.resource = f"{self.plural}.{self.group}".removesuffix(".")  # as kubectl names it

    def __repr__(self) -> str:
        return f"<Kind {self.resource}>"

    def key(self, body: Object) -> Key:
        return body.metadata.namespace or DEFAULT_NAMESPACE if self.namespaced else "", body.metadata.name

    def of(self, snapshot: Snapshot) -> Table[V]:
        return snapshot.table(self.name)

    def get(self, snapshot: Snapshot, name: str, namespace: str = "") -> V | None:
        return snapshot.table(self.name, (_own_key, key := (namespace, name))).get(key)

    def grouped(self, snapshot: Snapshot, by: Grouping, name: Hashable) -> Table[V]:
        return snapshot.table(self.name, (by, name)).group(by, name)

    def by_name(self, snapshot: Snapshot, namespace: str = "") -> Mapping[str, V]:
        return self.grouped(snapshot, _namespace, namespace).derived(_by_name)


def _own_key(key: Key, _: object) -> Key:
    return key


def _namespace(key: Key, _: object) -> str:
    return key[0]


def _by_name(table: Table[V]) -> dict[str, V]:
    return {name: value for (_, name), value in table.items()}
