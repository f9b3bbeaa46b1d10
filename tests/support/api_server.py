"""A stand-in for the API server, on loopback: discovery, lists in pages, watches, patches of pods and refusals."""

import json
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from time import monotonic
from urllib.parse import parse_qsl, urlsplit

from support.object_store import PODS, ObjectStore

TOKEN = "token-of-the-stand-in"


class StandIn(ThreadingHTTPServer):
    def __init__(self, store, version="v1.34.3"):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.store, self.version, self.url = store, version, f"http://127.0.0.1:{self.server_port}"
        self.largest_page, self.longest_watch = 10**6, 60  # objects, seconds
        self.refusals = {}  # by verb and path, as in `("list", "/api/v1/pods")`: the status to give
        self.calls = []  # each verb and path
        self.continued = []  # the version and the rest of each list that was cut into pages
        self.is_closed = False

    def kubeconfig(self, user=None):
        return {
            "current-context": "test",
            "clusters": [{"name": "test", "cluster": {"server": self.url}}],
            "users": [{"name": "test", "user": user or {"token": TOKEN}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        }

    def documents(self):
        """Those of discovery, by path."""
        found, groups = {"/version": {"gitVersion": self.version}}, {}
        for path, kind in list(self.store.kinds.items()):
            root, _, plural = path.rpartition("/")
            found.setdefault(root, {"resources": []})["resources"].append({"name": plural, "kind": kind})
        for group, version in (root.split("/")[2:] for root in found if root.startswith("/apis/")):
            groups.setdefault(group, {"name": group, "versions": []})["versions"].append({"version": version})
        return found | {"/apis": {"groups": list(groups.values())}} | {f"/apis/{k}": v for k, v in groups.items()}

    def handle_error(self, request, client_address):
        """The client has gone."""


@contextmanager
def standing_in(store=None, **more):
    with StandIn(store or ObjectStore(), **more) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            with server.store.changed:
                server.is_closed = True
                server.store.changed.notify_all()
            server.shutdown()


def _status(code, message):
    return {"kind": "Status", "apiVersion": "v1", "status": "Failure", "message": message, "code": code}


def _place(path):
    """The path of the collection, and the key of the object if one is named."""
    root, found, rest = path.partition("/namespaces/")
    if not found:
        return path, None
    namespace, plural, name = rest.split("/")[:3]
    return f"{root}/{plural}", (namespace, name)


class _Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def log_message(self, format, *args):
        pass

    def do_GET(self):
        url, store = urlsplit(self.path), self.server.store
        query, (path, key) = dict(parse_qsl(url.query)), _place(url.path)
        verb = "get" if key or path not in store.kinds else "watch" if "watch" in query else "list"
        if self._is_refused(verb, path):
            return
        if verb == "watch":
            self._watch(path, query)
        elif verb == "list":
            self._list(path, query)
        elif found := store.objects.get(path, {}).get(key) if key else self.server.documents().get(path):
            self._send(200, found)
        else:
            self._fail(404, "the server could not find the requested resource")

    def do_PATCH(self):
        change = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        (path, key), store = _place(self.path), self.server.store
        if self._is_refused("patch", path):
            return
        with store.changed:
            if path != PODS or key not in store.objects[PODS]:
                self._fail(404, f'pods "{key[1]}" not found')
            elif change.get("metadata", {}).get("uid") not in (None, store.pod("/".join(key))["metadata"]["uid"]):
                self._fail(422, "metadata.uid: Invalid value: field is immutable")
            else:
                self._send(200, store.patch("/".join(key), change))

    def _is_refused(self, verb, path):
        self.server.calls.append((verb, path))
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            self._fail(401, "Unauthorized")
        elif status := self.server.refusals.get((verb, path)):
            self._fail(status, f"{path.rpartition('/')[2]} is forbidden: cannot {verb}")
        else:
            return False
        return True

    def _list(self, path, query):
        store, continued = self.server.store, self.server.continued
        size = min(int(query.get("limit", 10**6)), self.server.largest_page)
        with store.changed:
            if "continue" in query:
                version, items = continued[int(query["continue"])]
                continued[int(query["continue"])] = None
            else:
                version, items = store.version, [each for _, each in sorted(store.objects[path].items())]
            metadata = {"resourceVersion": str(version)}
            if rest := items[size:]:
                metadata["continue"] = str(len(continued))
                continued.append((version, rest))
        self._send(200, b'{"metadata":%s,"items":[%s]}' % (json.dumps(metadata).encode(), b",".join(items[:size])))

    def _watch(self, path, query):
        store, version = self.server.store, int(query["resourceVersion"])
        end = monotonic() + min(int(query.get("timeoutSeconds", 60)), self.server.longest_watch)
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        with suppress(OSError):
            while True:
                with store.changed:
                    store.changed.wait_for(
                        lambda seen=version: seen != store.version or self.server.is_closed, end - monotonic()
                    )
                    events, version = store.since(version), store.version
                if events is None:  # the real one says so inside the stream too
                    self._notify([("ERROR", json.dumps(_status(410, "too old resource version")).encode())])
                    break
                self._notify([(each.type, each.json) for each in events if each.path == path])
                if monotonic() >= end or self.server.is_closed:
                    if "allowWatchBookmarks" in query:
                        self._notify([("BOOKMARK", b'{"metadata":{"resourceVersion":"%d"}}' % version)])
                    break
            self.wfile.write(b"0\r\n\r\n")

    def _notify(self, events):
        if lines := b"".join(b'{"type":"%s","object":%s}\n' % (type.encode(), body) for type, body in events):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(lines), lines))

    def _fail(self, code, message):
        self._send(code, _status(code, message))

    def _send(self, code, body):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(code)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
