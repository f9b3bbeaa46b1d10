"""What the command line says about manifests: their namespace, their count, and whether they change what runs."""

from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from ..kinds.registry import BY_STRUCT
from ..store import DEFAULT_NAMESPACE, FieldError, Objects, Other, kind_of
from .table import WorkloadTable


@dataclass(frozen=True)
class Manifests:
    namespace: str | None = None  # a manifest that names another is refused
    apply: bool = False  # otherwise each is a further copy
    replicas: int | Literal["max"] | None = None
    context_namespace: str = DEFAULT_NAMESPACE  # for those that name none, if `namespace` is not given
    table: WorkloadTable = WorkloadTable()  # noqa: RUF009
    # What a scenario will do to the cluster. "max" must have enough pods for the room that it makes.
    added_nodes: int = 0
    is_repacked: bool = False


AS_WRITTEN = Manifests()


def put_in_namespace(objects: Objects, manifests: Manifests) -> None:
    namespace = manifests.namespace or manifests.context_namespace
    if manifests.namespace is None and namespace == DEFAULT_NAMESPACE:
        return
    written, objects.found = objects.found, {}
    for (struct, space, name), found in written.items():
        body = found.body
        if struct is Other or BY_STRUCT[struct].namespaced:
            if not body.metadata.namespace:
                body, space = replace(body, metadata=replace(body.metadata, namespace=namespace)), namespace
                found = replace(found, kept=body)
            elif manifests.namespace not in (None, space) and (
                struct is not Other or manifests.table.expands(body.kind, body.api_version)
            ):
                message = f"this {kind_of(body)} is in the namespace `{space}`, and `--namespace` is `{namespace}`"
                advice = "kubectl refuses that too: make the two agree, or leave one out"
                raise found.error(FieldError(("metadata", "namespace"), "conflict", message, advice))
        objects.found[struct, space, name] = found
