"""The page's files, as answers to HTTP requests."""

import gzip
from functools import cache
from hashlib import sha256
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

from msgspec import json
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from uno_tui.languages import LANGUAGES
from uno_tui.text.language import Locale, using
from uno_tui.text.web import page_words

STATIC = Path(__file__).parent / "static"

_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    # With no policy to make trusted types, the browser refuses to parse any string as HTML.
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Connection": "close",
    "Cache-Control": "no-cache",
    "Content-Security-Policy": _POLICY,
    "Referrer-Policy": "no-referrer",
    "Vary": "Accept-Encoding",
    "X-Content-Type-Options": "nosniff",
}


class _File(NamedTuple):
    content: bytes
    gzipped: bytes
    etag: str


def name_asked_for(request: Request) -> str:
    """The last part of the path. The rest is ignored, so the door works under any sub-path."""
    return request.path.partition("?")[0].rpartition("/")[2] or "index.html"


def respond(request: Request) -> Response:
    name, headers = name_asked_for(request), Headers(_HEADERS)
    if (file := _files().get(name)) is None:
        return _response(HTTPStatus.NOT_FOUND, headers, b"")
    headers["ETag"] = file.etag
    if file.etag in request.headers.get_all("If-None-Match"):
        return _response(HTTPStatus.NOT_MODIFIED, headers, b"")
    headers["Content-Type"] = _TYPES[Path(name).suffix]
    if any("gzip" in each for each in request.headers.get_all("Accept-Encoding")):
        headers["Content-Encoding"] = "gzip"
        return _response(HTTPStatus.OK, headers, file.gzipped)
    return _response(HTTPStatus.OK, headers, file.content)


def _response(status: HTTPStatus, headers: Headers, body: bytes) -> Response:
    if status is not HTTPStatus.NOT_MODIFIED:
        headers["Content-Length"] = str(len(body))
    return Response(status.value, status.phrase, headers, body)


@cache
def _files() -> dict[str, _File]:
    """All that is served, read once. No request ever leads to the disk."""
    contents = {path.name: path.read_bytes() for path in STATIC.iterdir() if path.suffix in _TYPES}
    contents["words.json"] = json.encode({each: _words_in(each) for each in LANGUAGES})
    return {
        name: _File(content, gzip.compress(content), f'W/"{sha256(content).hexdigest()[:16]}"')
        for name, content in contents.items()
    }


def _words_in(language: str) -> dict[str, str]:
    with using(Locale(language)):
        return page_words()
