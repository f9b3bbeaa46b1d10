"""The few calls that `serve` makes to the API server. Objects stay raw JSON, for our own decoders."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from json import JSONDecodeError
from typing import Any
from urllib.parse import quote

import httpx2
import msgspec
from lightkube.exceptions import ConfigError

from ...cluster.kinds.kind import Kind
from ...cluster.model import Pod

PAGE, LISTING_SECONDS = 2000, 90
GRACE_SECONDS = 5  # for the end of a watch to arrive, before the connection counts as dead
FORBIDDEN, NOT_FOUND, GONE = 403, 404, 410


class ApiError(Exception):
    def __init__(self, status: int, message: str) -> None:
        """`status` is 0 if there was no answer."""
        super().__init__(message)
        self.status = status


class _Position(msgspec.Struct, rename={"version": "resourceVersion", "rest": "continue"}):
    version: str = ""
    rest: str = ""


class Page(msgspec.Struct):
    metadata: _Position = msgspec.field(default_factory=_Position)
    items: list[msgspec.Raw] | None = None


class _Status(msgspec.Struct):
    code: int = 0
    message: str = ""


class Notice(msgspec.Struct):
    """One event of a watch."""

    type: str
    object: msgspec.Raw


_notice = msgspec.json.Decoder(Notice).decode


class ApiServer:
    def __init__(self, client: httpx2.Client) -> None:
        self._client, self.address = client, f"{client.base_url.scheme}://{client.base_url.netloc.decode()}"

    def get(self, path: str, **query: str | int) -> bytes:
        with _translated():
            return _checked(self._client.get(path, params=query, timeout=LISTING_SECONDS)).content

    def document(self, path: str) -> Any:
        with _translated():
            return msgspec.json.decode(self.get(path))

    def path_of(self, kind: Kind[Any, Any]) -> str | None:
        """Under the version that we know best, else one that the cluster has. None if it is not installed."""
        with suppress(NotFound):
            for root in self._roots(kind.group, kind.version):
                if any(each["name"] == kind.plural for each in self.document(root)["resources"] or ()):
                    return f"{root}/{kind.plural}"
        return None

    def path_named(self, kind: str, group: str) -> str | None:
        """Of any kind of object. Without a group, the first that has it is meant."""
        groups = [group] if group else ["", *(each["name"] for each in self.document("/apis")["groups"])]
        for name in groups:
            with suppress(NotFound if group else ApiError):  # an API that is down must not hide the others
                for root in self._roots(name, ""):
                    for each in self.document(root)["resources"] or ():
                        if each["kind"] == kind and "/" not in each["name"]:
                            return f"{root}/{each['name']}"
        return None

    def pages(self, path: str) -> Iterator[Page]:
        rest = ""
        while True:
            with _translated():
                page = msgspec.json.decode(self.get(path, limit=PAGE, **{"continue": rest}), type=Page)
            yield page
            if not (rest := page.metadata.rest):
                return

    def watch(self, path: str, version: str, seconds: int) -> Iterator[list[Notice]]:
        """Gives what has arrived together, until the server ends the watch after `seconds`."""
        query = {
            "watch": "1",
            "resourceVersion": version,
            "allowWatchBookmarks": "true",
            "timeoutSeconds": f"{seconds}",
        }
        with _translated(), self._client.stream("GET", path, params=query, timeout=seconds + GRACE_SECONDS) as reply:
            started = b""
            for chunk in _checked(reply).iter_bytes():
                *lines, started = (started + chunk).split(b"\n")
                notices = list(map(_notice, lines))
                yield [each for each in notices if each.type != "ERROR"]
                for status in (msgspec.json.decode(e.object, type=_Status) for e in notices if e.type == "ERROR"):
                    raise ApiError(status.code, status.message)

    def patch(self, pod: Pod, change: dict[str, Any], subresource: str = "") -> None:
        """The UID keeps it from reaching a later pod of the same name."""
        path = f"/api/v1/namespaces/{quote(pod.namespace, '')}/pods/{quote(pod.name, '')}{subresource}"
        body = msgspec.json.encode(change | {"metadata": {**change.get("metadata", {}), "uid": pod.uid}})
        headers = {"Content-Type": "application/strategic-merge-patch+json"}
        with _translated():
            _checked(self._client.patch(path, content=body, headers=headers))

    def _roots(self, group: str, preferred: str) -> list[str]:
        if not group:
            return ["/api/v1"]
        versions = [each["version"] for each in self.document(f"/apis/{quote(group, '')}")["versions"]]
        return [f"/apis/{group}/{version}" for version in sorted(versions, key=lambda each: each != preferred)]


class NotFound(ApiError):
    pass


def _checked(reply: httpx2.Response) -> httpx2.Response:
    if reply.is_success:
        return reply
    message = reply.reason_phrase
    with suppress(msgspec.DecodeError):
        message = msgspec.json.decode(reply.read(), type=_Status).message or message
    raise (NotFound if reply.status_code == NOT_FOUND else ApiError)(reply.status_code, message)


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except msgspec.DecodeError:
        raise ApiError(0, "it does not answer as an API server does") from None
    except httpx2.LocalProtocolError:  # it would quote the token
        raise ApiError(0, "the token holds a character that no header may") from None
    except JSONDecodeError:
        raise ApiError(0, "the kubeconfig's exec plugin printed no JSON") from None
    except (KeyError, TypeError):  # the library has no error of its own for this
        raise ApiError(0, "the kubeconfig's exec plugin gave no token") from None
    except (httpx2.HTTPError, ConfigError, OSError) as error:
        raise ApiError(0, str(error) or type(error).__name__) from None
