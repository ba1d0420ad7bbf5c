"""Adding a language is one file, tried on a copy of the source."""

import shutil
import subprocess
import sys

from tools import catalogues
from uno_tui.languages import LANGUAGES
from uno_tui.text.language import language_name

POLISH = """msgid "English"
msgstr "Polski"

msgid "Try again"
msgstr "Ponów"

msgid "{n} card"
msgid_plural "{n} cards"
msgstr[0] "{n} karta"
msgstr[1] "{n} karty"
msgstr[2] "{n} kart"
"""
TRIAL = """
from uno_tui.cli.flags import parse
from uno_tui.storage.settings import CHOICES
from uno_tui.text.cards import cards
from uno_tui.text.language import language_name, language_of, speak
from uno_tui.web.site import files

speak(language_of({"LANG": "pl_PL.UTF-8"}))
print(parse(["--lang", "pl"]).lang, "pl" in CHOICES["language"], language_name("pl"))
print(*map(cards, (1, 22, 25)), sep=", ")
print('<p lang="pl" data-retry="Ponów">' in files()["index.html"].content.decode())
"""


def test_each_language_has_a_name_of_its_own():
    assert len(set(map(language_name, LANGUAGES))) == len(LANGUAGES)
    assert ("en", *catalogues.LANGUAGES) == LANGUAGES, "run `make words`"


def test_one_po_file_is_a_language(tmp_path):
    def python(*arguments):
        command = [sys.executable, "-X", "utf8", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")

    shutil.copytree(
        catalogues.SOURCE, tmp_path / "uno_tui", ignore=shutil.ignore_patterns("locales")
    )
    po = tmp_path / "uno_tui/text/locales/pl/LC_MESSAGES/uno.po"
    po.parent.mkdir(parents=True)
    po.write_text(POLISH, "utf-8")
    shutil.copy(catalogues.__file__, tmp_path)

    assert python("catalogues.py").startswith("pl: 3 of ")
    assert "#. the name of your own language" in po.read_text("utf-8")
    assert python("-c", TRIAL) == "pl True Polski\n1 karta, 22 karty, 25 kart\nTrue\n"
