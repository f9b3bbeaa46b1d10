"""Runs an input's query on a Prometheus server."""

from base64 import b64encode
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit
from urllib.request import Request, urlopen

from ...cluster.data.cells import Untyped
from ...core.diagnostics import InputError, Source, fail
from ...core.files import too_large
from ...dsl.terms.inputs import Input
from .documents import LARGEST_INPUT, read_text

SECONDS = 120  # Prometheus' own limit on a query
_API = "/api/v1/query"


def run_query(url: str, time: int | None, query: str, wanted: Input) -> Untyped:
    """An instant query, at `time` or else at the server's present. Messages leave out the URL's user and password."""
    name, parts = f"<the answer for {wanted.name}>", urlsplit(url)
    server = parts._replace(netloc=parts.netloc.rpartition("@")[2], query="", fragment="")
    asked = [*parse_qsl(parts.query), ("query", query), *([] if time is None else [("time", str(time))])]
    path = server.path.rstrip("/").removesuffix(_API) + _API
    request = Request(server._replace(path=path, query=urlencode(asked)).geturl())
    if parts.username:
        secret = f"{unquote(parts.username)}:{unquote(parts.password or '')}".encode()
        request.add_unredirected_header("Authorization", f"Basic {b64encode(secret).decode()}")

    def refused(why: object) -> InputError:
        advice = f"check the URL, or save the query's result and give it with `--input {wanted.name}=FILE`"
        return fail("unreadable", f"cannot query `{server.geturl()}` for `{wanted.name}`: {why}", wanted.span, advice)

    try:
        try:
            reply = urlopen(request, timeout=SECONDS)
        except HTTPError as error:  # its body says what is wrong with the query
            reply = error
        with reply:
            body = reply.read(LARGEST_INPUT + 1)
    except (OSError, HTTPException, ValueError) as error:
        raise refused(getattr(error, "reason", error)) from None
    if len(body) > LARGEST_INPUT:
        raise too_large(name, LARGEST_INPUT)
    if not (body.lstrip().startswith(b"{") and (b'"resultType"' in body or b'"errorType"' in body)):
        raise refused(f"it answered {reply.status} {reply.reason}, and not as Prometheus does")
    return read_text(Source(name, body.decode(errors="replace")), wanted)
