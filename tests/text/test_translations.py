"""The catalogues, and that every code the program can produce has words."""

import ast
import re
from functools import cache
from pathlib import Path
from string import Formatter
from typing import get_args

import pytest
from rich.cells import cell_len

import uno_protocol
from tools import catalogues
from tools.catalogues import LANGUAGES, forms
from uno_protocol import limits
from uno_protocol.cards import COLOURS, DARK_COLOURS
from uno_protocol.messages import Farewell
from uno_protocol.options import OPTIONS
from uno_protocol.problem import ProblemCode
from uno_protocol.requests import Refusal
from uno_protocol.rules import PRESETS
from uno_protocol.table import Level, NoticeCode
from uno_tui.cli import main
from uno_tui.cli.flags import usage
from uno_tui.text import rules as words
from uno_tui.text.ascii import TO_ASCII
from uno_tui.text.cards import cards, initial, points
from uno_tui.text.dares import DARES, dare_text
from uno_tui.text.language import _, speak
from uno_tui.text.log import NEWS
from uno_tui.text.problems import SENTENCES
from uno_tui.text.refusals import REFUSALS

in_each_translation = pytest.mark.parametrize("language", LANGUAGES)
in_each_language = pytest.mark.parametrize("language", ["en", *LANGUAGES])

messages = cache(catalogues.extract)
read = cache(catalogues.read)


def pairs(language):
    """Each translated form, beside its English."""
    return [
        (forms(english)[-1], text)
        for english, message in read(language).items()
        for text in forms(message.string)
        if text
    ]


def nodes(*folders):
    for folder in folders:
        for path in folder.rglob("*.py"):
            yield from ast.walk(ast.parse(path.read_text("utf-8")))


def texts_in(found):
    return {
        node.value
        for node in found
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }


def test_messages_are_found_wherever_they_stand():
    source = """
LATER = N_("later")
line = sentence("{name} plays", "accent", name=_("you"))
clock = f"  {_('{seconds} s', seconds=1)}" + _(LATER) + other("not a message")
count = ngettext("{n} card", "{n} " "cards", 2)
"""
    found = list(catalogues.messages_in(source))
    assert found == ["later", "{name} plays", "you", "{seconds} s", ("{n} card", "{n} cards")]


@in_each_translation
def test_every_message_is_translated(language):
    catalogue = catalogues.updated(language, messages(), read(language))
    assert catalogues.untranslated(catalogue) == [], "run `make words`, and translate these"


def test_fuzzy_and_partial_translations_count_as_missing():
    known = catalogues.read("ru")
    known["red"].flags.add("fuzzy")
    known["{n} card", "{n} cards"].string = ("{n} карта", "{n} карты", "")
    wanted = {"red": [], "blue": [], ("{n} card", "{n} cards"): [], "mauve": []}
    missing = catalogues.untranslated(catalogues.updated("ru", wanted, known))
    assert missing == ["red", ("{n} card", "{n} cards"), "mauve"]


@in_each_translation
def test_no_message_is_left_over(language):
    assert set(read(language)) - set(messages()) == set(), "run `make words`"


@in_each_translation
def test_the_compiled_catalogue_is_fresh(language):
    known = read(language)
    fresh = catalogues.compiled(catalogues.updated(language, {each: [] for each in known}, known))
    assert catalogues.mo_path(language).read_bytes() == fresh, "run `make words`"


@in_each_translation
def test_placeholders_are_those_of_the_english(language):
    def fields(text):
        return {tuple(field) for _text, *field in Formatter().parse(text) if field[0] is not None}

    assert [text for english, text in pairs(language) if fields(text) != fields(english)] == []


@in_each_translation
def test_what_is_typed_is_not_translated(language):
    typed = re.compile(r"--[a-z-]+|UNO_TUI_\w+|\w+://").findall
    assert [
        text for english, text in pairs(language) if set(typed(text)) != set(typed(english))
    ] == []


def test_french_punctuation_never_starts_a_row():
    loose = re.compile(r"[^\u00a0]([;!?»]|:( |$))|«[^\u00a0]")
    assert [text for _english, text in pairs("fr") if loose.search(text)] == []


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("es", ["0 cartas", "1 carta", "2 cartas", "5 cartas", "11 cartas", "21 cartas"]),
        ("pt", ["0 cartas", "1 carta", "2 cartas", "5 cartas", "11 cartas", "21 cartas"]),
        ("zh", ["0 张", "1 张", "2 张", "5 张", "11 张", "21 张"]),
        ("fr", ["0 carte", "1 carte", "2 cartes", "5 cartes", "11 cartes", "21 cartes"]),
        ("ru", ["0 карт", "1 карта", "2 карты", "5 карт", "11 карт", "21 карта"]),
    ],
)
def test_cards_are_counted(language, expected):
    speak(language)
    assert [cards(count) for count in (0, 1, 2, 5, 11, 21)] == expected


def test_russian_teens_are_many_in_every_hundred():
    speak("ru")
    expected = ["101 очко", "111 очков", "112 очков", "122 очка", "500 очков"]
    assert [points(count) for count in (101, 111, 112, 122, 500)] == expected


@pytest.mark.parametrize(
    ("english", "french", "russian"),
    [
        ("the pile|new pile", "pioche", "прикуп"),
        ("discards", "défausse", "сброс"),
        (r"\b[Rr]ounds?\b", "manche", "раунд"),
        ("The match", "partie", "парти"),
        ("Skip", "Passer", "Пропуск"),
        ("Reverse", "Inversion", "Реверс"),
        ("[Ww]ild", "Joker", "дик"),
        (r"Wild \+4", "Super Joker", "+4"),
        ("dare|Forfeit", "gage", "задани"),
    ],
)
def test_the_rule_sheets_words_are_used(english, french, russian):
    for language, word in (("fr", french), ("ru", russian)):
        texts = [text for source, text in pairs(language) if re.search(english, source)]
        assert texts
        assert [text for text in texts if word.lower() not in text.lower()] == []


@pytest.mark.parametrize(
    ("english", "spanish", "portuguese", "chinese"),
    [
        ("Skip", "Salta", "Pular", "跳过"),
        ("Reverse", "Reversa", "Inverter", "反转"),
        ("[Ww]ild", "comod", "curinga", "万能"),
        (r"\bdares?\b|Forfeit", "reto", "prenda", "大冒险"),
    ],
)
def test_a_card_has_one_name_throughout(english, spanish, portuguese, chinese):
    for language, word in (("es", spanish), ("pt", portuguese), ("zh", chinese)):
        texts = [text for source, text in pairs(language) if re.search(english, source)]
        assert texts
        assert [text for text in texts if word.lower() not in text.lower()] == []


@in_each_language
def test_an_initial_names_one_colour(language):
    speak(language)
    letters = [initial(colour) for colour in (*COLOURS, *DARK_COLOURS)]
    assert len({letter.lower() for letter in letters}) == len("".join(letters)) == 8


@in_each_translation
def test_the_help_fits_eighty_columns(language):
    speak(language)
    assert [row for row in usage().splitlines() if cell_len(row) > 80] == []


_COMPLAINTS = {
    "en": "uno-tui: There is no flag --hots; did you mean --host?\n",
    "fr": "uno-tui: L’option --hots n’existe pas\u00a0; vouliez-vous dire --host\u00a0?\n",
    "ru": "uno-tui: Флага --hots нет; может быть, --host?\n",
    "es": "uno-tui: No existe la opción --hots; ¿querías decir --host?\n",
    "pt": "uno-tui: A opção --hots não existe; você quis dizer --host?\n",
    "zh": "uno-tui: 没有 --hots 这个参数；你是想用 --host 吗？\n",
}


@pytest.mark.parametrize(
    ("flags", "locale", "language"),
    [
        ("--lang fr", {}, "fr"),
        ("--lang=ru", {}, "ru"),
        ("", {"LANG": "fr_CA.UTF-8"}, "fr"),
        ("", {"LANG": "fr_FR.UTF-8", "LC_ALL": "ru_RU.UTF-8"}, "ru"),
        ("", {"LANGUAGE": "de:ru:fr"}, "ru"),
        ("--lang es", {}, "es"),
        ("", {"LANG": "pt_BR.UTF-8"}, "pt"),
        ("", {"LANG": "zh_CN.GB18030"}, "zh"),
        ("", {"LANGUAGE": "zh-Hans"}, "zh"),
        ("", {"LANG": "de_DE.UTF-8"}, "en"),
        ("", {"LANG": "fry_NL.UTF-8"}, "en"),
        ("--lang en", {"LANG": "ru_RU.UTF-8"}, "en"),
    ],
)
def test_errors_follow_the_flag_and_then_the_locale(flags, locale, language, monkeypatch, capsys):
    for name, value in locale.items():
        monkeypatch.setenv(name, value)
    assert main(["--hots", *flags.split()]) == 2
    assert capsys.readouterr().err == _COMPLAINTS[language]


def test_every_problem_is_given_the_fields_that_its_words_need():
    def codes(node):
        if isinstance(node, ast.IfExp):
            return codes(node.body) + codes(node.orelse)
        return [node.value] if isinstance(node, ast.Constant) else []

    raised = [
        (code, {keyword.arg for keyword in node.keywords})
        for node in nodes(catalogues.SOURCE, Path(uno_protocol.__file__).parent)
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("Problem", "BadInput", "Flaw")
        for code in codes(node.args[0])
    ]
    assert len(raised) > 50
    for code, given in raised:
        if None not in given:
            assert set(re.findall(r"{(\w+)}", SENTENCES[code])) <= given, code


def test_every_collection_that_a_code_is_looked_up_in_holds_only_codes():
    """mypy checks `==` and annotated constants, but passes a tuple if any one member is a code."""
    known, source = set(get_args(ProblemCode)), list(nodes(catalogues.SOURCE))
    annotated = {
        ast.unparse(node.target)
        for node in source
        if isinstance(node, ast.AnnAssign) and "ProblemCode" in ast.unparse(node.annotation)
    }
    for node in source:
        if isinstance(node, ast.Compare) and ast.unparse(node.left).endswith(".code"):
            collection = node.comparators[0]
            members = getattr(collection, "elts", [])
            written = {each.value for each in members if isinstance(each, ast.Constant)}
            assert written <= known or not written & known, ast.unparse(node)
            if isinstance(collection, ast.Name) and collection.id.isupper():
                assert collection.id in annotated, ast.unparse(node)


@pytest.mark.parametrize(
    ("codes", "sentences"),
    [
        (ProblemCode, SENTENCES),
        (Farewell, [*SENTENCES, "called_away"]),  # That one is followed without a word.
        (Refusal, REFUSALS),
        (NoticeCode, NEWS),
        (Level, words.LEVELS),
    ],
    ids=["problems", "farewells", "refusals", "news", "levels"],
)
def test_every_code_has_words(codes, sentences):
    assert get_args(codes)
    assert set(get_args(codes)) - set(sentences) == set()


@in_each_language
def test_every_preset_option_and_value_has_words_of_its_own(language):
    speak(language)
    assert len({words.preset_title(preset) for preset in PRESETS}) == len(PRESETS)
    assert len({_(words.TITLES[option]) for option in OPTIONS}) == len(OPTIONS)
    for option, all_values in OPTIONS.items():
        values = all_values[:10]
        assert len({words.value_name(option, value) for value in values}) == len(values)
        assert len({words.meaning(option, value) for value in values}) == len(values)


@in_each_language
def test_every_number_on_the_wire_is_a_dare(language):
    speak(language)
    assert len(DARES) == limits.DARES
    assert len({dare_text(number) for number in range(limits.DARES)}) == limits.DARES


def test_every_sign_has_an_ascii_stand_in():
    texts = texts_in(nodes(*(catalogues.SOURCE / each for each in ("ui", "controller", "cli"))))
    texts |= {text for language in LANGUAGES for _english, text in pairs(language)}
    left = set("".join(texts).translate(TO_ASCII))
    assert {sign for sign in left if not sign.isascii() and not sign.isalpha()} == set()


def test_a_stand_in_is_as_wide_as_its_sign():
    assert [chr(sign) for sign, text in TO_ASCII.items() if cell_len(chr(sign)) != len(text)] == []
