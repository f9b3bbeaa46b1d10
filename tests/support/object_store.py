"""Objects as the API server keeps them, with UIDs, versions and the history that a watch reads."""

from threading import Condition
from typing import NamedTuple

from msgspec.json import decode, encode

from schedpolicy.cluster.kinds.registry import LISTED

PODS, NODES = "/api/v1/pods", "/api/v1/nodes"
_KNOWN = {(kind.api_version, kind.written_as): kind for kind in LISTED.values()}


class Event(NamedTuple):
    path: str
    type: str
    json: bytes


def path_of(api_version, kind):
    known = _KNOWN.get((api_version, kind))
    return f"/{'apis' if '/' in api_version else 'api'}/{api_version}/{known.plural if known else kind.lower() + 's'}"


class ObjectStore:
    """Kubernetes' own kinds are installed from the start, and any other with its first object."""

    def __init__(self, objects=()):
        self.changed = Condition()
        own = [key for key, kind in _KNOWN.items() if kind.version == "v1"]
        self.kinds = {path_of(*key): key[1] for key in own}
        self.objects = {path: {} for path in self.kinds}  # JSON, by path and then by namespace and name
        self.version, self._history = 0, []
        for each in objects:
            self.put(each)

    def put(self, given):
        """Adds or replaces an object, and gives it as it is stored. It keeps its UID unless it brings one."""
        path, key = _address(given)
        with self.changed:
            self.kinds[path] = given["kind"]
            old = self.objects.setdefault(path, {}).get(key)
            uid = decode(old)["metadata"]["uid"] if old else f"uid-{self.version + 1}"
            metadata = {"uid": uid} | given["metadata"] | ({"namespace": key[0]} if key[0] else {})
            stored = self._record(path, "MODIFIED" if old else "ADDED", given | {"metadata": metadata})
            self.objects[path][key] = self._history[-1].json
        return stored

    def delete(self, given):
        path, key = _address(given)
        with self.changed:
            self._record(path, "DELETED", decode(self.objects[path].pop(key)))

    def pod(self, key):
        """By `name` or `namespace/name`."""
        namespace, _, name = key.rpartition("/")
        return decode(self.objects[PODS][namespace or "default", name])

    def patch(self, key, change):
        with self.changed:
            return self.put(merged(self.pod(key), change))

    def bind(self, key, node):
        scheduled = {"type": "PodScheduled", "status": "True", "reason": None, "message": None}
        return self.patch(key, {"spec": {"nodeName": node}, "status": {"conditions": [scheduled]}})

    def every(self):
        return [decode(each) for objects in self.objects.values() for each in objects.values()]

    def since(self, version):
        """The events after that version. None if they are forgotten."""
        start = len(self._history) - (self.version - version)
        return self._history[start:] if start >= 0 else None

    def compact(self, kept=0):
        """Forgets the history. Within `with store.changed`, no watch has yet seen the changes made there."""
        with self.changed:
            if len(self._history) > 2 * kept:
                del self._history[: len(self._history) - kept]

    def _record(self, path, type, body):
        self.version += 1
        body = body | {"metadata": body["metadata"] | {"resourceVersion": str(self.version)}}
        self._history.append(Event(path, type, encode(body)))
        self.changed.notify_all()
        return body


def _address(given):
    known, metadata = _KNOWN.get((given["apiVersion"], given["kind"])), given["metadata"]
    namespace = metadata.get("namespace") or ("default" if known and known.namespaced else "")
    return path_of(given["apiVersion"], given["kind"]), (namespace, metadata["name"])


def merged(old, change):
    """As a strategic merge patch: null deletes, and conditions are matched by their type."""
    new = dict(old or {})
    for key, value in change.items():
        if value is None:
            new.pop(key, None)
        elif key == "conditions":
            by_type = {each["type"]: each for each in new.get(key) or ()}
            new[key] = list(merged(by_type, {each["type"]: each for each in value}).values())
        else:
            new[key] = merged(new.get(key), value) if isinstance(value, dict) else value
    return new
