"""The types of the language."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from msgspec import Struct

# "amount" is read through a computed key, so it may be any resource. "ratio" is a quotient of like things.
# "zero" is the literal 0, which fits every unit.
Unit = Literal["plain", "cpu", "bytes", "amount", "duration", "time", "percent", "ratio", "zero"]


class Number(Struct, frozen=True):
    unit: Unit = "plain"
    whole: bool = True
    from_quotient: bool = False  # then a plain number goes with `65%` too, and a percentage with `0.65`


class Bool(Struct, frozen=True):
    pass


class Text(Struct, frozen=True):
    choices: tuple[str, ...] = ()
    names_resource: bool = False


class List(Struct, frozen=True):
    item: "Type"


class Map(Struct, frozen=True):
    """Text keys. An absent key gives missing, or 0 if `zero_if_absent`."""

    value: "Type"
    zero_if_absent: bool = False
    key: Text = Text()


@dataclass(frozen=True)
class Field:
    type: "Type"
    doc: str = field(default="", compare=False)
    optional: bool = False
    param: str = ""  # the shipped param on which its value depends, such as "kube.padding.absent_requests"


@dataclass(frozen=True)
class Record:
    fields: tuple[tuple[str, Field], ...]
    name: str = field(default="", compare=False)

    def __repr__(self) -> str:
        return f"<Record {self.name or self._names}>"

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Record) and self.fields == other.fields)

    def __hash__(self) -> int:
        return hash(self._names)  # hashing every nested type was a third of the time to check a policy

    @cached_property
    def _names(self) -> str:
        return " ".join(name for name, _ in self.fields)

    @cached_property
    def size(self) -> int:
        return 1 + sum(size_of(member.type) for _, member in self.fields)

    @cached_property
    def by_name(self) -> dict[str, Field]:
        return dict(self.fields)

    def get(self, name: str) -> Field | None:
        return self.by_name.get(name)


class Entity(Struct, frozen=True):
    """A node, a pod or the cluster: known by name, since their fields refer to each other."""

    name: str


class Nothing(Struct, frozen=True):
    """The type of `missing`, and of the items of `[]`. It fits anywhere."""


class Invalid(Struct, frozen=True):
    """An expression that already has a diagnostic, so that one mistake gives one message."""


Type = Number | Bool | Text | List | Map | Record | Entity | Nothing | Invalid

INT, FLOAT, ZERO = Number(), Number(whole=False), Number("zero")
CPU, BYTES, AMOUNT = Number("cpu"), Number("bytes"), Number("amount")
DURATION, TIME, PERCENT, RATIO = Number("duration"), Number("time"), Number("percent"), Number("ratio", whole=False)
QUOTIENT, SHARE_IN_POINTS = Number("plain", False, from_quotient=True), Number("percent", False, from_quotient=True)
RESOURCE = Text(names_resource=True)
BOOL, TEXT, NOTHING, INVALID = Bool(), Text(), Nothing(), Invalid()
RESOURCES, READINGS, LABELS = Map(AMOUNT, zero_if_absent=True), Map(AMOUNT), Map(TEXT)
NODE, POD, CLUSTER = Entity("Node"), Entity("Pod"), Entity("Cluster")


def maybe(type: Type, doc: str) -> Field:
    return Field(type, doc, optional=True)


def record(name: str, /, **fields: Field) -> Record:
    return Record(tuple(fields.items()), name)


def entities_in(type: Type) -> frozenset[str]:
    """Which of "Pod", "Node" and "Cluster" a value of this type may hold."""
    match type:
        case List(inner) | Map(inner):
            return entities_in(inner)
        case Record(fields):
            return frozenset().union(*(entities_in(member.type) for _, member in fields))
    return frozenset({type.name} if isinstance(type, Entity) else ())


def has_free_text(type: Type) -> bool:
    """Text other than a choice or a resource's name, as a value or as a key."""
    match type:
        case List(item):
            return has_free_text(item)
        case Map(value, _, key):
            return has_free_text(value) or (value != AMOUNT and key == TEXT)
        case Record(fields):
            return any(has_free_text(member.type) for _, member in fields)
    return type == TEXT


def size_of(type: Type) -> int:
    """How many types it names when written out. Shared parts count each time, as they do when it is hashed."""
    match type:
        case List(inner) | Map(inner):
            return 1 + size_of(inner)
    return type.size if isinstance(type, Record) else 1


def common_unit(a: Unit, b: Unit) -> Unit | None:
    if a == b or b == "zero":
        return a
    if a == "zero":
        return b
    if "amount" in (a, b):
        other = b if a == "amount" else a
        return other if other in ("cpu", "bytes") else "amount" if other == "plain" else None
    return "ratio" if {a, b} == {"plain", "ratio"} else None


def as_map(type: Record) -> Map | None:
    """A record whose values are alike serves as a map."""
    value: Type | None = NOTHING
    for _, member in type.fields:
        value = value and common(value, member.type)
    if value is None and all(common(AMOUNT, member.type) for _, member in type.fields):
        value = AMOUNT
    return Map(value) if value else None


def common(a: Type, b: Type) -> Type | None:
    """The type that holds values of both, if there is one."""
    match a, b:
        case (Invalid(), _) | (_, Nothing()):
            return a
        case (_, Invalid()) | (Nothing(), _):
            return b
        case Number(), Number():
            unit = common_unit(a.unit, b.unit)
            from_quotient = unit in ("plain", "percent") and (a.from_quotient or b.from_quotient)
            return unit and Number(unit, a.whole and b.whole, from_quotient)
        case Text(), Text():
            return Text(tuple(dict.fromkeys(a.choices + b.choices))) if a.choices and b.choices else TEXT
        case List(), List():
            item = common(a.item, b.item)
            return item and List(item)
        case Record(), Record():
            return _common_record(a, b)
        case Map(), Map():
            value = common(a.value, b.value)
            return value and Map(value, a.zero_if_absent and b.zero_if_absent)
        case (Map() as mapping, Record() as literal) | (Record() as literal, Map() as mapping):
            other = as_map(literal)
            return other and common(mapping, Map(other.value, mapping.zero_if_absent))
    return a if a == b else None


def _common_record(a: Record, b: Record) -> Record | None:
    fields = {}
    for name in a.by_name | b.by_name:
        left, right = (side.get(name) or Field(NOTHING, optional=True) for side in (a, b))
        type = common(left.type, right.type)
        if type is None:
            return None
        fields[name] = Field(type, left.doc or right.doc, left.optional or right.optional)
    return record(a.name or b.name, **fields)


_UNIT_NAMES: dict[Unit, str] = {
    "cpu": "an amount of cpu",
    "bytes": "an amount of bytes",
    "amount": "an amount of a resource",
    "duration": "a duration",
    "time": "a time",
    "percent": "a percentage",
    "ratio": "a ratio",
}


def describe(type: Type) -> str:
    """The type in a sentence."""
    match type:
        case Number(unit, whole):
            return _UNIT_NAMES.get(unit) or ("a whole number" if whole else "a decimal number")
        case Entity(name):
            return f"a {name.lower()}"
    names = {Bool: "true or false", Text: "text", List: "a list", Map: "a map", Record: "a record"}
    return names.get(type.__class__, "missing")


def spell(type: Type) -> str:
    """The type as a policy writes it."""
    match type:
        case Number(unit, whole):
            return unit if unit in _UNIT_NAMES else "int" if whole else "float"
        case Text(choices, names_resource):
            return " | ".join(f'"{choice}"' for choice in choices) or ("resource" if names_resource else "text")
        case List(item):
            return f"list[{spell(item)}]"
        case Map(value, zero_if_absent, key):
            keys = "" if key == TEXT else f"{spell(key)}, "
            return "resources" if zero_if_absent else f"map[{keys}{spell(value)}]"
        case Record(fields, name):
            return name or "{" + ", ".join(f"{key}: {spell(f.type)}{'?' * f.optional}" for key, f in fields) + "}"
        case Entity(name):
            return name
    return "bool" if type == BOOL else "missing"


STANDARD_RESOURCES = ("cpu", "memory", "pods", "ephemeral-storage")


def is_resource(name: str) -> bool:
    return "/" in name or name.startswith(("hugepages-", "attachable-volumes-")) or name in STANDARD_RESOURCES
