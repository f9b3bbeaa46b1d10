"""Which of a policy's fields and inputs can hold secrets. They are saved or sent only with `--with-secrets`."""

from collections.abc import Iterable

from ...cluster import wire
from ...cluster.data.bindings import Bindings
from ...cluster.data.cells import plain_name
from ...cluster.model import Snapshot
from ...cluster.originals import leaves_of, overlaps
from ...core.diagnostics import Diagnostic
from ...dsl.terms.fields import EVERY, FieldRead, Path, leaves_in
from ...dsl.terms.inputs import Input, Origin
from ...dsl.terms.types import List, Record, Type, has_free_text

_PROBES = ("livenessProbe", "readinessProbe", "startupProbe")
_IN_A_CONTAINER: tuple[Path, ...] = (
    ("env", EVERY, "value"),
    ("command",),
    ("args",),
    *((probe, "exec") for probe in _PROBES),
    *((probe, "httpGet", "httpHeaders") for probe in _PROBES),
    ("lifecycle",),
)
_CONTAINERS = ("containers", "initContainers", "ephemeralContainers")
_MAY_BE_SECRET: tuple[Path, ...] = (
    *(("Pod", "spec", containers, EVERY, *path) for containers in _CONTAINERS for path in _IN_A_CONTAINER),
    ("Pod", "spec", "volumes", EVERY, "csi", "volumeAttributes"),
    ("Pod", "spec", "volumes", EVERY, "flexVolume", "options"),
    ("Pod", "status", EVERY, EVERY, EVERY, "terminated", "message"),  # the end of a container's log
    (EVERY, "metadata", "annotations", wire.LAST_APPLIED),
)


def secret_reads(snapshot: Snapshot, fields: Iterable[FieldRead], inputs: Iterable[Input]) -> list[FieldRead | Input]:
    return [
        *(read for read in fields if any(map(_is_secret_place, leaves_of([read])))),
        *(each for each in inputs if _is_secret_input(each, snapshot.inputs, snapshot.coverage.sensitive_inputs)),
    ]


def secret_warning(read: FieldRead | Input, fate: str, advice: str) -> Diagnostic:
    subject = f"the input `{read.name}`" if isinstance(read, Input) else f"`{read.name}`"
    return Diagnostic("secret-field", f"{subject} can hold secrets, and {fate}", read.span, advice, "warning")


def _is_secret_input(wanted: Input, bindings: Bindings, marked: frozenset[str]) -> bool:
    """A file that stands in for objects holds what they would."""
    if not (data := bindings.find(wanted)):
        return False
    return wanted.name in marked or any(_is_secret_from(each, wanted.type) for each in (data.origin, wanted.origin))


def _is_secret_from(origin: Origin, type: Type) -> bool:
    """Only of a pod and a node is it known which texts are harmless. Any other kind may hold a pod's template."""
    if not (origin.kind and isinstance(type, List)):
        return bool(origin.kind or origin.config_map) and has_free_text(type)
    leaves = [leaf for leaf, _ in leaves_in((), type.item)]
    if origin.kind in ("Pod", "Node"):
        return any(_is_secret_place((origin.kind, *leaf)) for leaf in leaves)
    if any(_is_secret_place(("Pod", *leaf[start:])) for leaf in leaves for start in range(len(leaf))):
        return True
    if not isinstance(type.item, Record):
        return has_free_text(type.item)
    body = (field for name, field in type.item.fields if plain_name(name) not in ("apiversion", "kind", "metadata"))
    return any(has_free_text(field.type) for field in body)


def _is_secret_place(leaf: Path) -> bool:
    return any(len(leaf) >= len(path) and overlaps(_plain(leaf), _plain(path)) for path in _MAY_BE_SECRET)


def _plain(path: Path) -> Path:
    """An input's fields match whatever their case."""
    return tuple(plain_name(step) if isinstance(step, str) else step for step in path)
