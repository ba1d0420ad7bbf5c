"""Rules and settings, as people save and type them."""

import pytest
from msgspec.structs import replace

from uno_protocol.options import with_options
from uno_protocol.problem import BadInput
from uno_protocol.rules import PRESETS, Rules
from uno_tui.languages import LANGUAGES
from uno_tui.storage.rules_files import find_rules, read_rules, save_rules, saved_rules
from uno_tui.storage.settings import Settings, load_settings, remember, settings_path
from uno_tui.text.language import Locale, _, using
from uno_tui.text.problems import explain

CLEAN = 'base = "french"\nwild_four = "no_colour"\njump_in = true\ntarget = 1000\n'
MEANT = ("french", replace(PRESETS["french"], wild_four="no_colour", jump_in=True, target=1000))

SAVED = {
    "clean": CLEAN.encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian, unmarked": CLEAN.encode("utf-16-be"),
    "utf-16 little-endian, unmarked": CLEAN.encode("utf-16-le"),
    "utf-32": CLEAN.encode("utf-32"),
    "two marks": f"\ufeff{CLEAN}".encode("utf-8-sig"),
    "dos": f"{CLEAN}\x1a".encode(),
    "cp1251": ("# Наши правила\n" + CLEAN).encode("cp1251"),
    "cp1252": CLEAN.replace("true", "true  # à la volée…").encode("cp1252"),
    "upper case": CLEAN.upper().encode(),
    "dashes": CLEAN.replace("_", "-").encode(),
    "color": CLEAN.replace("colour", "color").encode(),
    "quoted": CLEAN.replace("1000", '"1000"')
    .replace("true", '"yes"')
    .replace("target", '"target"')
    .encode(),
    "bare": CLEAN.replace('"', "").replace("true", "Yes").encode(),
    "curly": CLEAN.replace('"french"', "“french”").replace('"no_colour"', "'no colour'").encode(),
    "full width": CLEAN.replace("1000", "１０００").encode(),
    "guillemets": CLEAN.replace('"french"', "«\u00a0french\u00a0»").encode(),
    "grouped": CLEAN.replace("1000", "1_000").encode(),
    "commas": CLEAN.replace("\n", ",\n").encode(),
    "semicolons and comments": CLEAN.replace("\n", " ; # ours\n").encode(),
    "fenced": f"```toml\n{CLEAN}```".encode(),
    "base last": "\n\n".join(reversed(CLEAN.splitlines())).replace(" = ", "\t=").encode(),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_rules_file_means_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "ours.toml").write_bytes(data)
    assert find_rules(str(tmp_path / "ours.toml")) == MEANT


def test_set_takes_the_same_spellings():
    typed = [("Wild-Four", "No-Color"), (" JUMP_IN ", '"yes"'), ("target", "'1000'")]
    assert with_options(PRESETS["french"], typed) == MEANT[1]
    assert with_options(PRESETS["party"], [("stacking", "false")]).stacking == "off"


@pytest.mark.parametrize("language", LANGUAGES)
def test_set_takes_yes_and_no_as_the_editor_shows_them(language):
    with using(Locale(language)):
        typed = [("jump_in", _("yes")), ("stacking", _("no"))]
    rules = with_options(replace(PRESETS["party"], jump_in=False), typed)
    assert rules.jump_in and rules.stacking == "off"


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("stakking = 'any'", "line 5: There is no option “stakking”; did you mean stacking?"),
        ("bsae = 'party'", "did you mean base?"),
        ("stacking = 'ani'", "stacking cannot be “ani”; did you mean any?"),
        ("stacking = true", "stacking cannot be “true”"),
        ("teams = 2", "teams cannot be “2”"),
        ("hand_size = 11", "from 1 to 10, not “11”"),
        ("hand_size = true", "from 1 to 10"),
        ("uno_penalty = 1.5", "whole number"),
        ("Jump-In = false", "jump_in is given twice"),
        ("BASE = 'french'", "base is given twice"),
        ("[house]", "line 5: write one KEY = VALUE"),
        ("teams =", "line 5: write one KEY = VALUE"),
        ("teams = true forfeit = true", "teams cannot be"),
        ("#" * 65536, "larger than 64 KiB"),
    ],
    ids=lambda value: value[:24],
)
def test_nothing_in_a_rules_file_is_ignored(tmp_path, line, complaint):
    (tmp_path / "ours.toml").write_text(CLEAN + line)
    with pytest.raises(BadInput) as refusal:
        read_rules(tmp_path / "ours.toml")
    assert complaint in explain(refusal.value)


def test_saved_rules_are_found_by_name_and_never_written_over():
    path = save_rules("Chez nous", *MEANT)
    assert find_rules("chez-nous") == read_rules(path) == MEANT
    for name in ("CHEZ NOUS", "classic", "../up"):
        with pytest.raises(BadInput):
            save_rules(name, "classic", Rules())
    assert read_rules(path) == MEANT


def write_settings(data):
    settings_path().parent.mkdir(parents=True)
    settings_path().write_bytes(data)


def test_remembering_changes_its_own_lines_only():
    write_settings(b"# mine\r\nBell = no  # too loud\r\nname = 'Old'  # me\r\n")
    assert remember(name='A "B" \\ #c', language="ru") is None
    assert load_settings() == (Settings('A "B" \\ #c', "ru", bell=False), None)
    assert settings_path().read_text().startswith("# mine\nBell = no  # too loud\nname = ")
    assert '"  # me\n' in settings_path().read_text()


@pytest.mark.parametrize(
    "line", [b"theme = 'pink'", b"colour = 1", b"oops", b"name = 'Twice'", b'ascii = "\\q"']
)
def test_broken_settings_are_reported_by_line_and_never_overwritten(line):
    write_settings(data := b"name = 'Ana'\n\n" + line)
    settings, fault = load_settings()
    assert settings.name == "Ana" and "line 3" in explain(fault)
    assert remember(name="Bo") is not None
    assert settings_path().read_bytes() == data


@pytest.mark.parametrize(("comment", "mode"), [("# моё".encode("cp1251"), 0o600), (b"", 0o444)])
def test_settings_that_would_be_harmed_or_are_read_only_stay_as_they_are(comment, mode):
    write_settings(data := comment + b"\nbell = false\n")
    settings_path().chmod(mode)
    assert remember(name="Bo") is not None
    assert settings_path().read_bytes() == data and load_settings() == (Settings(bell=False), None)


def test_a_key_from_a_later_version_costs_no_other_setting():
    write_settings(b"sound = true\nname = 'Ana'\n")
    assert load_settings()[0].name == "Ana"


@pytest.mark.parametrize(
    ("locale", "ascii"), [("C", True), ("ru_RU.KOI8-R", True), ("fr_FR.utf8", False), ("", False)]
)
def test_ascii_starts_from_the_locale(monkeypatch, locale, ascii):
    monkeypatch.setenv("LANG", locale)
    monkeypatch.setenv("LC_CTYPE", "C.UTF-8")
    assert load_settings()[0].ascii == ascii


def test_a_name_in_an_old_code_page_is_not_guessed_at():
    write_settings("name = 'Chloé'".encode("cp1252"))
    assert "not in UTF-8" in explain(load_settings()[1])


def test_a_broken_link_among_the_saved_rules_hides_no_others():
    names = [f"ours {number}" for number in range(5)]
    for name in names:
        path = save_rules(name, "classic", Rules())
        path.with_stem(f"{name} gone").symlink_to("nowhere")
    assert [*saved_rules()] == names
