"""Cuts a scheduler's own config down to what changes its policy. Addresses and passwords never do."""

import json
import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from ...cluster.coverage import FORBIDDEN, NOT_MOUNTED, NOT_SAVED, Installation
from ...cluster.sources.installations import SAMPLING_FLAGS, UNMODELLED_FLAGS
from ...cluster.versions import KubeVersion
from ...configs.importer import read_profiles
from ...configs.kube.plugins import PLUGINS as KUBE_PLUGINS
from ...configs.volcano.plugins import PLUGINS, UNMODELLED, names_in
from ...core.diagnostics import InputError, Source
from ...core.documents.reader import load_located

_BROKEN = "it could not be read when the snapshot was taken"
_NO_ADDRESS = "an address that was not saved"
_PLUGINS = {*KUBE_PLUGINS, *PLUGINS, *UNMODELLED, "*"}
# The readers refuse any other value of these than their schedulers' own words.
_CHOICES = re.compile(r"actions|apiVersion|kind|type|mode|\w+(AggregationType|AggregatedDuration)")
_RESOURCES = re.compile(r"(\w+\.)?resources|ignoredResources|supportedResources")
_PLAIN = re.compile(r"([\w.-]{1,253}/)?[\w.*-]{1,100}", re.ASCII)


def saved(installed: Installation, version: KubeVersion, anonymize: bool) -> Installation:
    """A config that names a label or a plugin of its own cannot be renamed, so it is left out."""
    why = installed.unread if installed.unread in ("", FORBIDDEN, NOT_MOUNTED, NOT_SAVED) else _BROKEN
    numbers = tuple(each for each in installed.numbers if each[0] in SAMPLING_FLAGS)
    unmodelled = tuple(flag for flag in installed.unmodelled if flag in UNMODELLED_FLAGS)
    kept = replace(installed, unread=why, numbers=numbers, unmodelled=unmodelled, is_private=False)
    if anonymize:
        names = tuple(filter(_PLAIN.fullmatch, kept.names))
        kept = replace(kept, names=names, config_map=kept.config_map and "default/scheduler", key="")
    if not (kept.config and kept.config.strip()):
        return kept
    if (config := _needed(kept.config, version)) is None:
        return replace(kept, config=None, unread=_BROKEN)
    if anonymize and not _names_nobody(config):
        return replace(kept, config=None, unread=NOT_SAVED)
    return replace(kept, config=json.dumps(config))


def _needed(text: str, version: KubeVersion) -> Any:
    """Takes out one key after another, and puts back those without which it would mean something else."""
    try:
        config = json.loads(json.dumps(load_located(Source("", text))[0].value))
    except (InputError, IndexError, TypeError):
        return None
    for holder in _maps(config):
        if "urlPrefix" in holder:
            holder["urlPrefix"] = _NO_ADDRESS
    if not (whole := _meaning(config, version)):
        return None
    for holder in _maps(config):
        for key in list(holder):
            before = dict(holder)
            del holder[key]
            if _meaning(config, version) != whole:
                holder.clear()
                holder.update(before)
    return config


def _meaning(config: Any, version: KubeVersion) -> list[tuple[str, str]]:
    profiles, _ = read_profiles(Source("", json.dumps(config)), version)
    return [(each.scheduler_name, each.text) for each in profiles]


def _maps(value: Any) -> Iterator[dict[str, Any]]:
    """Each before those that it still holds."""
    if isinstance(value, dict):
        yield value
    for inner in list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _maps(inner)


def _names_nobody(value: Any, key: str = "", outer: str = "") -> bool:
    if isinstance(value, dict):
        return all(_PLAIN.fullmatch(name) and _names_nobody(inner, name, key) for name, inner in value.items())
    if isinstance(value, list):
        return all(_names_nobody(item, key, outer) for item in value)
    if not isinstance(value, str) or _CHOICES.fullmatch(key):
        return True
    if key == "schedulerName" or _RESOURCES.fullmatch(outer if key == "name" else key):
        return all(map(_PLAIN.fullmatch, names_in(value)))
    return key == "name" and value in _PLUGINS
