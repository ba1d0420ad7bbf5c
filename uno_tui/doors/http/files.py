"""Answers to plain HTTP requests: one of the page's files, or a sentence."""

import re
from collections.abc import Callable
from html import escape
from http import HTTPStatus
from urllib.parse import unquote

from aiohttp import web

from uno_tui.languages import LANGUAGES
from uno_tui.text.language import Locale, using
from uno_tui.text.web import no_such_page
from uno_tui.web import site

_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": site.POLICY,
    "Referrer-Policy": "no-referrer",
    "Server": "uno",
    "Vary": "Accept-Encoding",
    "X-Content-Type-Options": "nosniff",
}
_FORGET_THE_LINK = 'history.replaceState(null, "", location.href.split(/#|%(25)*23|%EF%BC%83/i)[0])'
"""People share what is in the address bar, and this link may have been a personal one."""
_SENTENCE_PAGE = """<!doctype html>
<html lang="{language}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>UNO</title>
<script>{script}</script>
<p>{text}</p>
"""


def answer(request: web.BaseRequest) -> web.Response:
    """Only the last part of the path names a file, so the door works under any sub-path."""
    if request.method not in ("GET", "HEAD"):
        refusal = sentence(request, HTTPStatus.METHOD_NOT_ALLOWED, no_such_page)
        refusal.headers["Allow"] = "GET, HEAD"
        return refusal
    files = site.files()
    if file := files.get(request.url.name.lower()):
        return _file(request, file)
    if _is_the_link(request):
        return _file(request, files["index.html"])
    return sentence(request, HTTPStatus.NOT_FOUND, no_such_page)


def sentence(
    request: web.BaseRequest, status: HTTPStatus, words: Callable[[], str]
) -> web.Response:
    """In the first of the reader's languages that the game has. A browser gets it as a page."""
    tags = re.findall(r"(?:^|,)\s*([a-z]+)", request.headers.get("Accept-Language", "").lower())
    language = next((tag for tag in tags if tag in LANGUAGES), "en")
    with using(Locale(language)):
        text = words()
    if "text/html" not in request.headers.get("Accept", ""):
        return _response(status, text=text + "\n")
    page = _SENTENCE_PAGE.format(language=language, script=_FORGET_THE_LINK, text=escape(text))
    response = _response(status, text=page)
    response.content_type = "text/html"
    response.headers["Content-Security-Policy"] = (
        f"default-src 'none'; script-src {site.policy_hash(_FORGET_THE_LINK)}"
    )
    return response


def _is_the_link(request: web.BaseRequest) -> bool:
    """Whether the path names nothing, or a chat has put the link's # into it by escaping that."""
    return not re.search(r"\w", request.url.name) or bool(re.search("[#＃]", unquote(request.path)))


def _file(request: web.BaseRequest, file: site.File) -> web.Response:
    if any(each.value == file.digest for each in request.if_none_match or ()):
        response = _response(HTTPStatus.NOT_MODIFIED)
    elif "gzip" in request.headers.get("Accept-Encoding", ""):
        response = _response(HTTPStatus.OK, body=file.gzipped)
        response.headers["Content-Encoding"] = "gzip"
    else:
        response = _response(HTTPStatus.OK, body=file.content)
    response.headers.update({"Content-Type": file.media_type, "ETag": f'W/"{file.digest}"'})
    return response


def _response(
    status: HTTPStatus, body: bytes | None = None, text: str | None = None
) -> web.Response:
    response = web.Response(status=status, body=body, text=text, headers=_HEADERS)
    response.force_close()  # Kept open, it would hold one of the pending places.
    return response
