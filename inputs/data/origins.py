"""Finds the data that an input, or the project's settings for it, name by a query or as objects of the cluster."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import urlsplit

from ...cluster.data.bindings import Data
from ...cluster.sources.files import open_dumps
from ...cluster.store import Dump
from ...core.diagnostics import fail
from ...dsl.terms.inputs import Input, Origin

Dumps = Callable[[], Iterable[Dump]]


@dataclass(frozen=True)
class Origins:
    dumps: Dumps = tuple
    kubectl_flags: Sequence[str] | None = None  # of a live cluster
    prometheus: str | None = None
    time: int | None = None  # of the queries
    instead: Mapping[str, Origin] = field(default_factory=dict)  # by the input's name
    _found: dict[Origin, Data | None] = field(default_factory=dict)

    def __call__(self, wanted: Input) -> Data | None:
        if (origin := self.instead.get(wanted.name, wanted.origin)) not in self._found:
            self._found[origin] = self._find(origin, wanted)
        return self._found[origin]

    def _find(self, origin: Origin, wanted: Input) -> Data | None:
        """The readers import urllib and subprocess, which most runs do not need."""
        if origin.query and self.prometheus:
            from .prometheus import run_query

            return Data(partial(run_query, self.prometheus, self.time, origin.query))
        if origin.kind or origin.config_map:
            from .objects import objects_data

            return objects_data(origin, self.dumps, self.kubectl_flags, wanted.span)
        return None


def reopened(paths: Sequence[str]) -> Dumps:
    """Files are read again if an input names objects, so that no run has to hold them. A pipe has to be held."""
    if any(
        path == "-" or (os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))) for path in paths
    ):
        return list(open_dumps(paths)).copy
    return partial(open_dumps, paths)


def check_url(url: str | None) -> None:
    try:
        is_sound = url is None or ((parts := urlsplit(url)).scheme in ("http", "https") and parts.hostname)
    except ValueError:
        is_sound = False
    if not is_sound:
        raise fail("usage", "`--prometheus` takes a server's URL", help="write it like `http://localhost:9090`")
