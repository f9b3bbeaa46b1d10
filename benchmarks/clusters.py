"""The API servers on which `traffic.py` can play: a stand-in, and a real one on loopback."""

from contextlib import contextmanager
from datetime import UTC, datetime

from msgspec.json import decode, encode
from oracle.api import object_path
from oracle.loader import put

from support.object_store import merged, path_of

MOST_HISTORY = 200_000  # events; a watch that is further behind would have to list again


class StandInCluster:
    def __init__(self, store):
        self.store = store

    @contextmanager
    def together(self):
        """The watches are woken once for all these changes."""
        with self.store.changed:
            self.store.compact(MOST_HISTORY)
            yield

    def create(self, given):
        created = {"creationTimestamp": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")}
        return self.store.put(given | {"metadata": created | given["metadata"]})

    def update(self, given, change):
        objects, key = self._place(given)
        self.store.put(merged(decode(objects[key]), change))

    def bind(self, pod, node):
        self.store.bind("/".join(self._place(pod)[1]), node)

    def delete(self, given):
        self.store.delete(given)

    def set_usage(self, metrics):
        """Its API has no watch, and so no history."""
        objects, key = self._place(metrics)
        objects[key] = encode(metrics)

    def forget_usage(self, metrics):
        objects, key = self._place(metrics)
        objects.pop(key, None)

    def _place(self, given):
        path, about = path_of(given["apiVersion"], given["kind"]), given["metadata"]
        self.store.kinds[path] = given["kind"]
        return self.store.objects.setdefault(path, {}), (about.get("namespace", ""), about["name"])


class RealCluster:
    """Usage needs the CRDs `nodes.metrics.k8s.io` and `pods.metrics.k8s.io`."""

    def __init__(self, api):
        self.api, self._measured = api, set()

    @contextmanager
    def together(self):
        yield

    def create(self, given):
        is_new = given.get("status") == {"phase": "Pending"}  # the server sets that itself, which saves a call
        return put(self.api, given | {"status": {}} if is_new else given)

    def update(self, given, change):
        if rest := {key: value for key, value in change.items() if key != "status"}:
            self.api.text("PATCH", object_path(given), rest)
        if "status" in change:
            self.api.text("PATCH", f"{object_path(given)}/status", {"status": change["status"]})

    def bind(self, pod, node):
        binding = {"metadata": {"name": pod["metadata"]["name"]}, "target": {"name": node}}
        self.api.text("POST", f"{object_path(pod)}/binding", binding)

    def delete(self, given):
        self.api.delete(given)

    def set_usage(self, metrics):
        if (path := _usage_path(metrics)) in self._measured:
            self.api.text("PATCH", path, metrics)
        else:
            self.api.text("POST", path.rpartition("/")[0], metrics)
            self._measured.add(path)

    def forget_usage(self, metrics):
        if (path := _usage_path(metrics)) in self._measured:  # the pod may have gone before it was measured
            self.api.text("DELETE", path)
            self._measured.remove(path)


def _usage_path(metrics):
    about = metrics["metadata"]
    collection = f"namespaces/{about['namespace']}/pods" if "namespace" in about else "nodes"
    return f"/apis/{metrics['apiVersion']}/{collection}/{about['name']}"
