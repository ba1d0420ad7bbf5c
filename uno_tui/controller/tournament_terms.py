"""The form with which a member opens a tournament."""

from typing import cast

from msgspec.structs import replace

from uno_protocol.hall import HallView
from uno_protocol.requests import OpenTournament
from uno_protocol.rules import PRESETS
from uno_protocol.table import Preset
from uno_protocol.tournament import USUAL_LIMIT_S, Terms, short_rules
from uno_tui.controller.context import Context
from uno_tui.dialogs.questions import Field, Option, one_of
from uno_tui.dialogs.stack import Dialog, form
from uno_tui.text.language import _
from uno_tui.text.rules import length, preset_title
from uno_tui.text.tournament import minutes

_MATCHES = range(1, 9)
_MINUTES = (3, 5, 10, 15, 20, 30, 60)
_TARGETS = (50, 100, 150, 200, 300, 400, 500)


class TermsEditor:
    """It begins with the club's usual rules, made short."""

    def __init__(self, context: Context, hall: HallView) -> None:
        self._context, self._hall = context, hall
        self._terms = Terms(hall.preset, short_rules(hall.preset, hall.rules), 3, USUAL_LIMIT_S)

    def dialog(self) -> Dialog:
        title, fields, done = _("A new tournament"), self._fields(), _("open the sign-up")
        return form(title, fields, self._set, done, self._open, highlighted=len(fields))

    def _fields(self) -> tuple[Field, ...]:
        terms, rules = self._terms, self._terms.rules
        matches = [Option(str(each), str(each)) for each in _MATCHES]
        presets = [Option(each, preset_title(each)) for each in PRESETS]
        targets = sorted({*_TARGETS, rules.target}) if rules.scoring != "none" else [rules.target]
        lengths = [Option(str(each), length(replace(rules, target=each))) for each in targets]
        limits = [Option(str(each * 60), minutes(each)) for each in _MINUTES]
        return (
            one_of(
                "matches",
                _("Matches"),
                matches,
                str(terms.matches),
                _("Everyone plays so many, at tables of three to five. A final follows."),
            ),
            one_of("preset", _("Rules"), presets, terms.preset),
            one_of("target", _("Length"), lengths, str(rules.target)),
            one_of(
                "limit_s",
                _("Time limit"),
                limits,
                str(terms.limit_s),
                _("After this, the round in play is the last of its match."),
            ),
        )

    def _set(self, name: str, value: str) -> None:
        terms, hall = self._terms, self._hall
        if name == "preset":
            preset = cast(Preset, value)
            rules = hall.rules if preset == hall.preset else PRESETS[preset]
            self._terms = replace(terms, preset=preset, rules=short_rules(preset, rules))
        elif name == "target":
            self._terms = replace(terms, rules=replace(terms.rules, target=int(value)))
        else:
            self._terms = replace(terms, **{name: int(value)})

    def _open(self) -> None:
        self._context.ask(OpenTournament(self._terms))
        self._context.dialogs.close_all()
