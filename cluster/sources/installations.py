"""Finds the Volcano and Koordinator schedulers that run in a cluster, and the ConfigMap that each reads."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

import msgspec
from msgspec.structs import replace

from ...core.boundary import is_private
from ...core.frozen import EMPTY
from ..coverage import KOORDINATOR, NOT_MOUNTED, VOLCANO, Installation
from ..store import Dump, FieldError, Objects, identity
from ..wire import Object, Part, TextMap
from .decoder import decode_as

CONFIG_MAP = "ConfigMap"
SIGN = "scheduler"  # the names of their pods and ConfigMaps have it
# As their Helm charts install them.
USUAL = {
    VOLCANO: Installation(
        VOLCANO, ("volcano",), "volcano-system/volcano-scheduler-configmap", "volcano-scheduler.conf"
    ),
    KOORDINATOR: Installation(
        KOORDINATOR, ("koord-scheduler",), "koordinator-system/koord-scheduler-config", "koord-scheduler-config"
    ),
}
_PROGRAMS = {VOLCANO: ("vc-scheduler", "--scheduler-conf"), KOORDINATOR: ("koord-scheduler", "--config")}
SAMPLING_FLAGS = ("--percentage-nodes-to-find", "--minimum-feasible-nodes", "--minimum-percentage-nodes-to-find")
UNMODELLED_FLAGS = ("--node-selector", "--plugins-dir", "--default-queue")


class _ConfigMap(Object, frozen=True):
    data: TextMap = EMPTY


class _Mount(Part, frozen=True):
    name: str = ""
    mount_path: str = ""
    sub_path: str = ""


class _Container(Part, frozen=True):
    image: str = ""
    command: tuple[str, ...] = ()
    args: tuple[str, ...] = ()
    volume_mounts: tuple[_Mount, ...] = ()


class _Item(Part, frozen=True):
    key: str = ""
    path: str = ""


class _Source(Part, frozen=True):
    name: str = ""
    items: tuple[_Item, ...] = ()


class _Volume(Part, frozen=True):
    name: str = ""
    config_map: _Source | None = None


class _Spec(Part, frozen=True):
    containers: tuple[_Container, ...] = ()
    volumes: tuple[_Volume, ...] = ()


class _Status(Part, frozen=True):
    phase: str = ""


class _Pod(Object, frozen=True):
    spec: _Spec = _Spec()
    status: _Status = _Status()


def take_config_map(json: msgspec.Raw | bytes, dump: Dump, objects: Objects) -> None:
    """One that the API server would not take is nobody's config."""
    with suppress(FieldError):
        body = decode_as(json, _ConfigMap)
        objects.config_maps["/".join(identity(body))] = body.data, is_private(dump.name)


def installations(objects: Objects) -> tuple[Installation, ...]:
    """A scheduler's pod says which ConfigMap it reads. Without one, a ConfigMap is known by its key."""
    found = [each for json in objects.scheduler_pods.values() for each in _run_by(json)]
    found += [each for each in objects.coverage.installed if all(each.product != one.product for one in found)]
    for usual in [each for product, each in USUAL.items() if all(product != one.product for one in found)]:
        found += [
            replace(usual, config_map=name) for name, (data, _) in objects.config_maps.items() if usual.key in data
        ]
    return tuple(with_config(each, objects) for each in dict.fromkeys(found))


def with_config(installed: Installation, objects: Objects) -> Installation:
    if installed.config_map not in objects.config_maps:
        return installed
    data, is_outside = objects.config_maps[installed.config_map]
    if installed.key not in data:
        return replace(installed, config=None, unread="it lacks the key that the scheduler reads")
    return replace(installed, config=data[installed.key], unread="", is_private=is_outside)


def _run_by(json: msgspec.Raw | bytes) -> Iterator[Installation]:
    try:
        pod = decode_as(json, _Pod)
    except FieldError:
        return
    if pod.metadata.deletion_timestamp or pod.status.phase in ("Succeeded", "Failed"):
        return
    for container in (each for each in pod.spec.containers if each.command or each.args):  # a snapshot has neither
        words = [word for each in (*container.command, *container.args) for word in each.split()]
        names = {re.split("[:@]", each.rpartition("/")[2])[0] for each in (container.image, *container.command[:1])}
        yield from (_installed(product, pod, container, words) for product in USUAL if _PROGRAMS[product][0] in names)


def _installed(product: str, pod: _Pod, container: _Container, words: list[str]) -> Installation:
    found = replace(USUAL[product], config_map="", key="")
    if product == VOLCANO:
        numbers = ((flag, text) for flag in SAMPLING_FLAGS for text in _values(words, flag)[-1:])
        found = replace(
            found,
            names=tuple(_values(words, "--scheduler-name")) or found.names,
            numbers=tuple((flag, int(text)) for flag, text in numbers if re.fullmatch("[0-9]{1,9}", text)),
            unmodelled=tuple(flag for flag in UNMODELLED_FLAGS if set(_values(words, flag)) - {"", "default"}),
        )
    if not (paths := _values(words, _PROGRAMS[product][1])):
        return replace(found, config="") if product == VOLCANO else replace(found, unread=NOT_MOUNTED)
    path, sources = PurePosixPath(paths[-1]), {each.name: each.config_map for each in pod.spec.volumes}
    for mount in sorted(container.volume_mounts, key=lambda each: -len(each.mount_path)):
        if path.is_relative_to(mount.mount_path) and (source := sources.get(mount.name)):
            file = str(mount.sub_path / path.relative_to(mount.mount_path))
            key = next((item.key for item in source.items if item.path == file), file)
            return replace(found, config_map=f"{identity(pod)[0]}/{source.name}", key=key)
    return replace(found, unread=NOT_MOUNTED)


def _values(words: list[str], flag: str) -> list[str]:
    """Of `--flag=value` and `--flag value`."""
    pairs = zip(words, [*words[1:], ""], strict=False)
    return [word.partition("=")[2] if "=" in word else after for word, after in pairs if word.split("=")[0] == flag]
