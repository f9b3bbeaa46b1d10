"""Reads the data of a policy's inputs afresh: from files, Prometheus, a ConfigMap or all objects of a kind."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import msgspec

from ...cluster.data.bindings import UNDECLARED, Bindings, Data
from ...cluster.data.cells import Untyped
from ...cluster.model import Snapshot
from ...cluster.store import Dump
from ...core.diagnostics import Diagnostic, fail, suggest
from ...dsl.terms.inputs import Input, Origin
from ...inputs.data.binding import files_named, with_inputs, with_origins
from ...inputs.data.objects import objects_data
from ...inputs.data.origins import Origins
from ...inputs.project import find_project
from ...inputs.request import Options
from .api_server import ApiError, ApiServer, NotFound

UNUSED = "unused-setting"


@dataclass(frozen=True)
class InputData:
    bindings: Bindings
    values: dict[Input, Any]
    warnings: list[Diagnostic]


def read_inputs(wanted: Sequence[Input], options: Options, api: ApiServer) -> InputData:
    """Raises InputError. All is read now, so that no answer waits for it."""
    origins = _ClusterOrigins(prometheus=options.prometheus, api=api)
    settings = find_project().inputs if wanted else None
    bindings = with_inputs(with_origins(Snapshot(), origins, settings), files_named(options.inputs)).inputs
    values = {each: bindings.value(each) for each in wanted}
    warnings = [warning for each in wanted if (data := bindings.find(each)) for warning in data.typed(each)[1]]
    names = [each.name for each in wanted]
    for name in (name for name in bindings.named if name not in names):
        message = f"`{name}` is bound, but no rule that places a pod reads such an input"
        warnings.append(Diagnostic(UNDECLARED, message, help=suggest(name, names), severity="warning"))
    if options.prometheus and not origins.has_queried():
        warnings.append(
            Diagnostic(UNUSED, "`--prometheus` is given, but no input has a query to run", severity="warning")
        )
    return InputData(bindings, values, warnings)


@dataclass(frozen=True, kw_only=True)
class _ClusterOrigins(Origins):
    api: ApiServer

    def has_queried(self) -> bool:
        return any(origin.query for origin in self._found)

    def _find(self, origin: Origin, wanted: Input) -> Data | None:
        if not (origin.kind or origin.config_map):
            return super()._find(origin, wanted)
        try:
            data = objects_data(origin, lambda: [self._dump(origin)], None, wanted.span)
        except NotFound:
            return None
        except ApiError as error:
            message = f"cannot read `{origin.kind or origin.config_map}` for `{wanted.name}`: {error}"
            raise fail("unreadable", message, wanted.span, "`export --to extender` prints the rights") from None
        return data or Data(lambda _: Untyped([]), origin)

    def _dump(self, origin: Origin) -> Dump:
        if origin.config_map:
            namespace, name = (quote(part, "") for part in origin.config_map.split("/"))
            return Dump("<API server>", self.api.get(f"/api/v1/namespaces/{namespace}/configmaps/{name}"))
        kind, _, group = origin.kind.partition(".")
        if not (path := self.api.path_named(kind, group)):
            raise NotFound(0, "it is not installed")
        items = [item for page in self.api.pages(path) for item in page.items or ()]
        version = path.rpartition("/")[0].removeprefix("/api/").removeprefix("/apis/")
        return Dump("<API server>", msgspec.json.encode({"apiVersion": version, "kind": f"{kind}List", "items": items}))
