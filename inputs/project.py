"""A project's settings: the nearest `schedpolicy.yaml` in or above the working folder."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from ..cluster import wire
from ..cluster.store import FieldError
from ..cluster.versions import DEFAULT_VERSION, KubeVersion, numbers_of
from ..cluster.workloads.custom.places import Place, check_placeholders
from ..cluster.workloads.table import Entry, WorkloadTable
from ..core.boundary import SETTINGS_FILE, real
from ..core.diagnostics import fail
from ..core.documents.cursor import Cursor
from ..core.files import read_source
from ..dsl.linker import catalog
from ..dsl.linker.document import Document, data_document

FILE_NAME = SETTINGS_FILE
_WORDS = ("name", "group", "replica", "index", "hash")


@dataclass(frozen=True)
class Project:
    policy: str | None = None
    clusters: tuple[str, ...] = ()
    target: str | None = None
    lint_levels: dict[str, str] = field(default_factory=dict)
    workloads: WorkloadTable = field(default_factory=WorkloadTable)
    document: Document | None = None
    version: KubeVersion = DEFAULT_VERSION

    @property
    def inputs(self) -> Cursor | None:
        return Cursor(self.document.data, (), self.document)["inputs"] if self.document else None


def find_project(start: Path = Path()) -> Project:
    """The search stops at the top of a git checkout."""
    for folder in (here := real(start), *here.parents):
        if (folder / FILE_NAME).is_file():
            return read_project(Path(os.path.relpath(folder / FILE_NAME)))
        if (folder / ".git").exists():
            break
    return Project()


def read_project(path: Path) -> Project:
    from ..dsl.linker.schema import checked  # jsonschema is slow to import

    document = checked(data_document(read_source(path), "settings such as `policy` and `cluster`"), "settings")
    policy, clusters = document.data.get("policy"), document.data.get("cluster", ())
    return Project(
        policy=policy if policy is None or policy in catalog.shipped() else str(path.parent / policy),
        clusters=tuple(str(path.parent / each) for each in ([clusters] if isinstance(clusters, str) else clusters)),
        target=document.data.get("target"),
        lint_levels=document.data.get("lint", {}),
        workloads=_workload_table(document),
        document=document,
        version=_version(document),
    )


def _version(document: Document) -> KubeVersion:
    """From its text, since YAML reads `1.40` as 1.4."""
    if "kubernetes" not in document.data:
        return DEFAULT_VERSION
    span, value = document.span(("kubernetes",)), document.data["kubernetes"]
    if not (number := numbers_of(value if isinstance(value, str) else span.text)):
        raise fail("out-of-range", "this is no version of Kubernetes", span, "write one such as `1.36` or `1.33.6`")
    return KubeVersion(number, "project")


def _workload_table(document: Document) -> WorkloadTable:
    """Checks what the schema cannot."""
    entries = Place(document.data).at("workloads")
    try:
        for entry in entries.members():
            if entry.value["pods"] == []:
                raise FieldError((*entry.path, "pods"), "missing-key", "`pods` is empty", "add a group of pods")
            for group in entry.at("pods").members():
                group.at("default_template").decoded(wire.PodTemplate)
                group.at("init_container").decoded(wire.Container)
                check_placeholders(group.at("owner"), _WORDS)
                for label in (*group.at("labels").members(), *group.at("default_labels").members()):
                    check_placeholders(label, (*_WORDS, "owner"))
            for way in entry.at("running").members():
                for text in (way.at("owner"), *way.at("labels").members()):
                    check_placeholders(text, ("name",))
    except FieldError as fault:
        raise fail(fault.code, fault.message, document.span(fault.path), fault.help) from None
    return WorkloadTable(msgspec.convert(entries.value or {}, dict[str, Entry], strict=False))
