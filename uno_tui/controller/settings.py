"""The settings, each of which takes effect at once, and the question of the player's name."""

from collections.abc import Callable, Mapping
from functools import partial

from uno_protocol.options import Value, read_value, written
from uno_protocol.text import checked_name
from uno_tui.controller.profile import Medium, Profile
from uno_tui.dialogs.questions import SUBMIT, Field, Form, Option, TextEntry, one_of
from uno_tui.dialogs.stack import Dialog, Dialogs, Handler
from uno_tui.languages import LANGUAGES
from uno_tui.text.language import _, language_name, spoken


def _offered(profile: Profile) -> dict[str, tuple[str, Mapping[Value, str]]]:
    """The settings that mean something on a front end, each with its label and its values."""
    medium = profile.medium
    is_page = medium is Medium.PAGE
    yes_no: dict[Value, str] = {False: _("no"), True: _("yes")}
    themes: dict[Value, str] = {"auto": _("automatic"), "dark": _("dark"), "light": _("light")}
    if medium is Medium.TERMINAL:
        themes |= {"sixteen": _("16 colours"), "plain": _("no colour")}
    settings: dict[str, tuple[str, Mapping[Value, str]]] = {
        "language": (_("Language"), {each: language_name(each) for each in LANGUAGES}),
        "theme": (_("Colours"), themes),
        "ascii": (_("ASCII only"), yes_no),
        "animations": (_("Animations"), yes_no),
        "bell": (_("Bell on your turn"), yes_no),
        "notify": (_("Buzz on your turn") if is_page else _("Notification on your turn"), yes_no),
        "sort": (_("Sort the hand"), {"colour": _("by colour"), "number": _("by number")}),
        "confirm": (
            _("Tap twice to play a card") if is_page else _("Click twice to play a card"),
            yes_no,
        ),
        "remarks": (_("Bots' remarks"), yes_no),
        "plain": (_("Line by line, from the next start"), yes_no),
    }
    unused = {
        Medium.PAGE: ["ascii", "plain"],
        Medium.LINES: ["theme", "ascii", "animations", "notify", "confirm"],
    }
    hidden = unused.get(medium, []) + ([] if profile.files else ["plain"])
    return {key: each for key, each in settings.items() if key not in hidden}


def settings_dialog(profile: Profile, dialogs: Dialogs, with_name: bool = False) -> Dialog:
    """The form of settings. At a table the name is in the menu, since the host has a say."""

    def change(field: Field, values: list[Value], typed: str) -> None:
        value = read_value(field.label, typed or field.next, values)
        if unsaved := profile.change(**{field.id: value}):
            raise unsaved

    def rename(name: str) -> None:
        if unsaved := profile.change(name=name):
            dialogs.back()
            dialogs.fail(unsaved)

    fields: list[Field] = []
    handlers: dict[str, Handler] = {}
    for key, (label, names) in _offered(profile).items():
        value = spoken() if key == "language" else getattr(profile.settings, key)
        choices = [Option(written(each), name) for each, name in names.items()]
        fields.append(field := one_of(key, label, choices, written(value)))
        handlers[key] = partial(change, field, list(names))
    if with_name:
        name = profile.settings.name or ""
        fields.append(Field(id="name", label=_("Your name"), value=name, shown=name))
        handlers["name"] = lambda _value: dialogs.open(partial(name_dialog, profile, name, rename))
    return Dialog(Form(title=_("Settings"), fields=tuple(fields)), handlers, stays_open=True)


def name_dialog(
    profile: Profile, offered: str, accept: Callable[[str], object], way_back: str = ""
) -> Dialog:
    """Ask for a name. It may be the first thing that a person sees, so it offers the languages."""
    following = LANGUAGES[(LANGUAGES.index(spoken()) + 1) % len(LANGUAGES)]
    notice = ""
    # A match may start the moment that they sit down. In plain mode the door has just said this.
    if way_back and profile.medium is not Medium.LINES:
        notice = f"{_('If you are cut off, this returns you to your seat:')}\n{way_back}"
    entry = TextEntry(
        title=_("Your name"),
        text=_("What should the others call you?"),
        notice=notice,
        value=offered,
        buttons=(Option("language", language_name(following), key="tab"),),
    )
    handlers: dict[str, Handler] = {
        SUBMIT: lambda typed: accept(checked_name(typed)),
        "language": lambda _value: profile.change(language=following),
    }
    return Dialog(entry, handlers)
