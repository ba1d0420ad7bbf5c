"""The page as one static file, which reaches its host through a relay.

It is made of the web door's own files. Only the modules that lead to a host are exchanged.
"""

import re
from base64 import b64encode
from collections.abc import Iterable
from html import escape
from pathlib import Path

from msgspec import json

from uno_tui.languages import LANGUAGES
from uno_tui.text.language import Locale, using
from uno_tui.text.one_link import words_before_a_host
from uno_tui.web.site import COMMON_POLICY, STATIC, page_html, policy_hash, style_of

MARK = '<meta name="generator" content="uno-tui --page">'

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async function|function|const|class) (\w+))", re.MULTILINE)
_OUTSIDE_FILE = re.compile(r" *<(?:link|script) .*\n")
_RELAYS = "wss: ws://127.0.0.1:* ws://localhost:*"


def static_page() -> str:
    """The text of index.html. It is the same whoever writes it, and holds no secret."""
    catalogues = {language: _words_in(language) for language in LANGUAGES}
    too_old = (
        f'<p lang="{language}">{escape(words["old_browser"])}</p>'
        for language, words in catalogues.items()
    )
    page = page_html("".join(too_old))
    style = style_of(page)
    script = _script(catalogues)
    policy = (
        f"default-src 'none'; script-src {policy_hash(script)}; style-src {policy_hash(style)}; "
        f"img-src data:; connect-src {_RELAYS}; {COMMON_POLICY}"
    )
    icon = b64encode((STATIC / "icon.svg").read_bytes()).decode()
    head = (
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        MARK,
        '<meta name="referrer" content="no-referrer">',
        f'<link rel="icon" href="data:image/svg+xml;base64,{icon}">',
        f"<style>{style}</style>",
        f'<script type="module">{script}</script>',
    )
    return _OUTSIDE_FILE.sub("", page).replace("</head>", "\n".join((*head, "</head>")), 1)


def _words_in(language: str) -> dict[str, str]:
    with using(Locale(language)):
        return words_before_a_host()


def _script(catalogues: dict[str, dict[str, str]]) -> str:
    words = json.encode(catalogues).decode().replace("<", "\\u003c")
    exchanged = {
        STATIC / "catalogues.js": f"export const catalogues = {words};",
        STATIC / "connection.js": 'import { RelayConnection } from "../relay/connection.js";\n'
        "export const Connection = RelayConnection;",
    }
    joined: dict[Path, str] = {}
    _join(STATIC / "main.js", exchanged, joined)
    return "\n".join(joined.values())


def _join(module: Path, exchanged: dict[Path, str], joined: dict[Path, str]) -> str:
    """Add a module after all that it imports, in a scope of its own. Returns that scope's name.

    The page's modules use one form of import and of export, so that this needs no parser.
    """
    name = f"{module.parent.name}${module.stem}"

    def take(found: re.Match[str]) -> str:
        *folder, file = found[2].removeprefix("./").removeprefix("../").split("/")
        imported = module.parent.with_name(*folder or [module.parent.name]) / file
        return f"const {found[1]} = {_join(imported, exchanged, joined)};"

    if module not in joined:
        source = exchanged.get(module) or module.read_text("utf-8")
        body = _EXPORT.sub("", _IMPORT.sub(take, source))
        joined[module] = _scope(name, body, _EXPORT.findall(source))
    return name


def _scope(name: str, body: str, exports: Iterable[str]) -> str:
    return f"const {name} = (() => {{\n{body}\nreturn {{ {', '.join(exports)} }};\n}})();"
