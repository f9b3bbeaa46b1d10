"""How each input of a policy reaches the pod: as a mounted file, or from the cluster or Prometheus."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec

from ....cluster.data.bindings import UNBOUND
from ....cluster.model import Snapshot
from ....core.diagnostics import Diagnostic, InputError, Source, fail
from ....core.documents.cursor import Cursor
from ....core.files import STDIN, decode, name_of, read_bytes
from ....dsl.policy import Policy
from ....dsl.terms.inputs import Input, Origin
from ....inputs.data.binding import files_named, names_file, with_inputs, with_origins
from ....inputs.data.documents import LARGEST_INPUT
from ....inputs.data.origins import Origins, check_url
from ....inputs.data_files import file_named
from .policy_files import text_of

FOLDER = "inputs"
_SUFFIXES = (".csv", ".tsv", ".json", ".yaml", ".yml")  # those that tell a file's form


@dataclass
class CarriedInputs:
    files: dict[str, str] = field(default_factory=dict)  # texts by their paths
    settings: dict[str, Any] = field(default_factory=dict)  # the `inputs` of the pod's project
    arguments: list[str] = field(default_factory=list)  # of `serve`
    objects: list[tuple[Input, Origin]] = field(default_factory=list)  # those that are read from the cluster
    warnings: list[Diagnostic] = field(default_factory=list)


def carried_inputs(
    policy: Policy, wanted: Sequence[Input], settings: Cursor | None, given: Sequence[str], prometheus: str | None
) -> CarriedInputs:
    """`settings` are the project's `inputs`. Raises InputError for one that could not be read in the pod."""
    carried, named = CarriedInputs(), files_named(given)
    if STDIN in named.values():
        raise fail("usage", "an input cannot be exported from standard input", help="give `--input` a file")
    entries = {entry.name: entry for entry in (settings.parts() if settings else ())}
    bindings = with_inputs(with_origins(Snapshot(), Origins(), settings), named).inputs
    carried.warnings += bindings.warnings([policy])  # which reads the files, so that their mistakes show now
    if prometheus:
        _add_prometheus(carried, prometheus)
    for each in wanted:
        entry = entries.get(each.name)
        if each.name in named:
            _add_file(carried, each, Path(named[each.name]))
        elif entry and names_file(entry, each):
            _add_file(carried, each, file_named(entry))
        elif entry and not entry.is_map:
            carried.settings[each.name] = entry.raw
        else:
            origin = Origin(**entry.raw) if entry else each.origin
            if entry:
                carried.settings[each.name] = {k: v for k, v in msgspec.structs.asdict(origin).items() if v}
            if origin.kind or origin.config_map:
                carried.objects.append((each, origin))
            elif not (origin.query and prometheus):
                carried.warnings.append(_unbound(each, origin))
    for name in named.keys() & {each.name for each in policy.inputs} - {each.name for each in wanted}:
        message, advice = f"no placement reads the input `{name}`, so it is left out", "omit its `--input`"
        carried.warnings.append(Diagnostic("beside-export", message, None, advice, "warning"))
    return carried


def _add_file(carried: CarriedInputs, wanted: Input, path: Path) -> None:
    name, suffix = name_of(path), path.suffix.lower()
    mounted = f"{FOLDER}/{wanted.name}{suffix if suffix in _SUFFIXES else ''}"
    carried.files[mounted] = text_of(Source(name, decode(read_bytes(path, LARGEST_INPUT), name)))
    if (argument := f"--input={wanted.name}={mounted}") not in carried.arguments:
        carried.arguments.append(argument)


def _add_prometheus(carried: CarriedInputs, url: str) -> None:
    check_url(url)
    if "@" in (parts := urlsplit(url)).netloc:
        message = "the URL of `--prometheus` has a login, which anyone who can read the Deployment would see"
        raise fail("usage", message, help="give a URL that needs none, such as that of a proxy in the cluster")
    if parts.hostname in ("localhost", "::1") or str(parts.hostname).startswith("127."):
        message = f"in the pod, `{parts.hostname}` is the pod itself"
        advice = "give `--prometheus` the URL of its Service, as in `http://prometheus.monitoring:9090`"
        carried.warnings.append(Diagnostic("beside-export", message, None, advice, "warning"))
    carried.arguments.append(f"--prometheus={url}")


def _unbound(wanted: Input, origin: Origin) -> Diagnostic:
    """A warning if the policy can do without it."""
    advice = f"give it with `--input {wanted.name}=FILE`"
    if origin.query:
        advice = f"give `--prometheus` a URL that the pod can reach, or {advice}"
    else:
        advice += ", or name a `config_map` under `inputs` in the project's settings"
    if not wanted.optional:
        raise InputError(Diagnostic(UNBOUND, f"the input `{wanted.name}` is not bound", wanted.span, advice))
    message = f"the input `{wanted.name}` is not bound, so in the pod it is always missing"
    return Diagnostic(UNBOUND, message, wanted.span, advice, "warning")
