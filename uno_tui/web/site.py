"""The page's files, ready to be served."""

import gzip
import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from html import escape
from pathlib import Path
from typing import NamedTuple

from msgspec import json

from uno_tui.languages import LANGUAGES
from uno_tui.text.language import Locale, using
from uno_tui.text.web import not_loaded, page_words

STATIC = Path(__file__).parent / "static"

_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_SHEET = re.compile(r' *<link rel="stylesheet" href="([^"]+)">\n')
_SHEETS = re.compile(f"(?:{_SHEET.pattern})+")
_RETRY = '<button class="button" type="button" data-urgent hidden></button>'
COMMON_POLICY = (
    "base-uri 'none'; form-action 'none'; "
    # With no policy to make trusted types, the browser refuses to parse any string as HTML.
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    f"frame-ancestors 'none'; {COMMON_POLICY}"
)


def policy_hash(inline: str) -> str:
    """What a content security policy names to allow this script or style sheet."""
    return f"'sha256-{b64encode(sha256(inline.encode()).digest()).decode()}'"


def page_html(failure: str) -> str:
    """The page, with the HTML that stays in view if its script does not start."""
    return (STATIC / "index.html").read_text("utf-8").replace("<!-- failure -->", failure)


def style_of(page: str) -> str:
    """The page's style sheets as one, in their order. That compresses better than each alone."""
    return "".join((STATIC / name).read_text("utf-8") for name in _SHEET.findall(page))


class File(NamedTuple):
    media_type: str
    content: bytes
    gzipped: bytes
    digest: str


@cache
def files() -> dict[str, File]:
    """All that is served, read once. No request ever leads to the disk."""
    served = (path for path in STATIC.iterdir() if path.suffix in _TYPES.keys() - {".css"})
    contents = {path.name: path.read_bytes() for path in served}
    page = page_html("".join(map(_not_loaded_in, LANGUAGES)) + _RETRY)
    contents["index.html"] = _SHEETS.sub('<link rel="stylesheet" href="page.css">', page).encode()
    contents["page.css"] = style_of(page).encode()
    contents["words.json"] = json.encode({each: words_in(each) for each in LANGUAGES})
    return {
        name: File(
            _TYPES[Path(name).suffix],
            content,
            gzip.compress(content),
            sha256(content).hexdigest()[:16],
        )
        for name, content in contents.items()
    }


@cache
def words_in(language: str) -> dict[str, str]:
    with using(Locale(language)):
        return page_words()


def _not_loaded_in(language: str) -> str:
    with using(Locale(language)):
        sentence, retry = map(escape, not_loaded())
    return f'<p lang="{language}" data-retry="{retry}">{sentence}</p>'
