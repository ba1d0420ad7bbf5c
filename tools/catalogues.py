"""`make words`: bring the catalogues in step with the source, and list what is left to translate.

The files hold no dates and no line numbers, so they change only when a message does.
A new language begins as an empty file, which gets Babel's plural rule unless it has its own.
"""

import ast
import re
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from uno_tui.languages import LOCALES

SOURCE = LOCALES.parents[1]
LANGUAGES = sorted(path.parents[1].name for path in LOCALES.glob("*/LC_MESSAGES/uno.po"))
KEYWORDS = {"_": 1, "N_": 1, "sentence": 1, "ngettext": 2}
"""How many of each function's first arguments are English."""

_HEADER = "# The words of uno-tui. After a change, run `make words`."
_NOTE = re.compile(r"# Translators: (.*)")

MessageId = str | tuple[str, str]
"""The English: one text, or its singular and plural."""


class _Steady(Catalog):
    """Keeps the headers that gettext reads. Babel's others hold dates and its own version."""

    @property
    def mime_headers(self) -> list[tuple[str, str]]:
        kept = ("Language", "Plural-Forms", "MIME-Version", "Content-Type")
        return [(name, value) for name, value in super().mime_headers if name in kept]

    @mime_headers.setter
    def mime_headers(self, headers: list[tuple[str, str]]) -> None:
        Catalog.mime_headers.fset(self, headers)


def po_path(language: str) -> Path:
    return LOCALES / language / "LC_MESSAGES" / "uno.po"


def mo_path(language: str) -> Path:
    return po_path(language).with_suffix(".mo")


def forms(text: str | tuple[str, ...] | list[str]) -> list[str]:
    return [text] if isinstance(text, str) else list(text)


def messages_in(source: str) -> Iterator[MessageId]:
    """From the syntax tree, since on Python 3.11 Babel's extractor does not see into f-strings."""
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        arguments = call.args[: KEYWORDS.get(ast.unparse(call.func), 0)]
        if arguments and all(isinstance(each, ast.Constant) for each in arguments):
            texts = tuple(each.value for each in arguments)
            yield texts if len(texts) > 1 else texts[0]


def extract() -> dict[MessageId, list[str]]:
    """Every message in the source, with the files that use it."""
    found: dict[MessageId, list[str]] = {}
    for path in sorted(SOURCE.rglob("*.py")):
        name = path.relative_to(SOURCE).as_posix()
        for message in messages_in(path.read_text("utf-8")):
            if name not in found.setdefault(message, []):
                found[message].append(name)
    return found


@cache
def notes() -> dict[MessageId, list[str]]:
    """What the comments just above a message say to its translators."""
    noted = re.compile(rf"(?P<comments>(?: *{_NOTE.pattern}\n)+) *(?:return )?(?P<code>.*)")
    return {
        message: _NOTE.findall(found["comments"])
        for path in SOURCE.rglob("*.py")
        if _NOTE.search(source := path.read_text("utf-8"))
        for found in noted.finditer(source)
        for message in messages_in(found["code"])
    }


def _parsed(language: str, po: bytes) -> Catalog:
    return read_po(BytesIO(po), locale=language, abort_invalid=True)


def read(language: str) -> dict[MessageId, Message]:
    return {each.id: each for each in _parsed(language, po_path(language).read_bytes()) if each.id}


def _headed_as_the_file(language: str) -> Catalog:
    """An empty catalogue with the opening comment and the plural rule of a language's file."""
    head = po_path(language).read_bytes().partition(b"\n\n")[0]
    old = _parsed(language, head)
    comment = old.header_comment if head.startswith(b"#") else _HEADER
    catalogue = _Steady(language, header_comment=comment, fuzzy=False)
    catalogue.mime_headers = [("Plural-Forms", old.plural_forms)]
    return catalogue


def updated(
    language: str, messages: dict[MessageId, list[str]], known: dict[MessageId, Message]
) -> Catalog:
    """A message whose English changed starts empty: a guess could pass for a translation."""
    catalogue = _headed_as_the_file(language)
    for english, files in messages.items():
        empty = "" if isinstance(english, str) else ("",) * catalogue.num_plurals
        old = known.get(english) or Message(english, empty)
        new = catalogue.add(english, old.string, [(file, None) for file in files])
        new.user_comments, new.auto_comments = old.user_comments, notes().get(english, [])
        # Babel guesses at format flags, and takes "95% interval" for a printf format.
        new.flags = old.flags & {"fuzzy"}
    return catalogue


def compiled(catalogue: Catalog) -> bytes:
    file = BytesIO()
    write_mo(file, catalogue)
    return file.getvalue()


def untranslated(catalogue: Catalog) -> list[MessageId]:
    return [
        each.id for each in catalogue if each.id and (each.fuzzy or not all(forms(each.string)))
    ]


def write(language: str, catalogue: Catalog) -> None:
    file = BytesIO()
    write_po(file, catalogue, width=0, include_lineno=False)
    po_path(language).write_bytes(file.getvalue().rstrip() + b"\n")
    mo_path(language).write_bytes(compiled(catalogue))


def main() -> None:
    messages = extract()
    for language in LANGUAGES:
        catalogue = updated(language, messages, read(language))
        write(language, catalogue)
        missing = untranslated(catalogue)
        print(f"{language}: {len(messages) - len(missing)} of {len(messages)} translated")
        for english in missing:
            print("  " + " | ".join(forms(english)))


if __name__ == "__main__":
    main()
