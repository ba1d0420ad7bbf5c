"""Choosing the rules, and editing them option by option."""

from functools import partial
from math import ceil, floor
from pathlib import Path
from typing import cast

from msgspec.structs import replace

from uno_protocol.options import OPTIONS, Value, differences, read_value, written
from uno_protocol.requests import OpenTable, SetRules
from uno_protocol.rules import PRESETS, Rules
from uno_protocol.table import Preset
from uno_protocol.text import plain
from uno_tui.controller.context import Context
from uno_tui.controller.profile import Files
from uno_tui.dialogs.questions import Field, Form, Option
from uno_tui.dialogs.stack import Dialog, Handler, Item, choice, text_entry
from uno_tui.text import rules as words
from uno_tui.text.language import _
from uno_tui.text.refusals import refusal

_TARGET_STEP = 50


def with_scoring(rules: Rules, scoring: str) -> Rules:
    """The rules with another way of scoring, or unchanged if that would clash with them."""
    changed = replace(rules, scoring=scoring)
    return rules if changed.clash() else changed


def _as_long_as(rules: Rules, preset: Preset, other: Rules) -> Rules:
    """`other`, with the target or the single round that the owner chose in place of the preset's.

    How long to play is a choice of its own, which outlasts a change of preset.
    """
    chosen = differences(rules, PRESETS[preset])
    other = replace(other, target=chosen.get("target", other.target))
    return with_scoring(other, "none") if chosen.get("scoring") == "none" else other


def propose(context: Context, preset: Preset, rules: Rules) -> None:
    """Give these rules to the table, or in the hall to a new one."""
    context.ask((OpenTable if context.situation.hall else SetRules)(preset, rules))
    context.dialogs.close_all()


def rules_dialog(context: Context, preset: Preset, rules: Rules) -> Dialog:
    """The presets, the player's saved rules, and the way to the editor."""

    def use_preset(name: str) -> None:
        propose(context, cast(Preset, name), _as_long_as(rules, preset, PRESETS[name]))

    def use_saved(files: Files, path: Path) -> None:
        propose(context, *files.read_rules(path))

    def edit() -> None:
        context.dialogs.open(RulesEditor(context, preset, rules).dialog)

    items = [
        Item(name, _(title), partial(use_preset, name), _(summary))
        for name, (title, summary) in words.PRESETS.items()
    ]
    if files := context.profile.files:
        items += [
            Item(f"saved {plain(name)}", plain(name), partial(use_saved, files, path))
            for name, path in files.saved_rules().items()
        ]
    items.append(Item("edit", _("House rules: change any option"), edit))
    changed = rules != _as_long_as(rules, preset, PRESETS[preset])
    in_force = len(items) - 1 if changed else [item.id for item in items].index(preset)
    title = _("Rules for the new table") if context.situation.hall else _("Rules")
    return choice(title, items, highlighted=in_force)


class RulesEditor:
    """A form with every option. Nothing reaches the table until its rules are used."""

    def __init__(self, context: Context, preset: Preset, rules: Rules) -> None:
        self._context, self._preset, self._rules = context, preset, rules
        self._saved = False

    def dialog(self) -> Dialog:
        handlers: dict[str, Handler] = {each: partial(self._change, each) for each in OPTIONS}
        handlers["use"] = self._use
        buttons = [Option("use", _("use these rules"), key="ctrl+u", primary=True)]
        if files := self._context.profile.files:
            handlers["save"] = lambda _value: self._ask_name(files)
            buttons.append(Option("save", _("save as"), key="ctrl+s"))
        clash = self._rules.clash()
        form = Form(
            title=_("Rules: {preset}", preset=words.preset_title(self._preset)),
            fields=tuple(map(self._field, OPTIONS)),
            buttons=tuple(buttons),
            error=refusal(clash) if clash else "",
            notice=_("Saved. They are in the list of rules from now on.") if self._saved else "",
        )
        return Dialog(form, handlers, stays_open=True)

    def _field(self, option: str) -> Field:
        values, value = OPTIONS[option], getattr(self._rules, option)
        offered = () if isinstance(values, range) else values
        return Field(
            id=option,
            label=_(words.TITLES[option]),
            value=written(value),
            shown=words.value_name(option, value),
            choices=tuple(
                Option(written(each), words.value_name(option, each)) for each in offered
            ),
            previous=written(self._step(option, -1)),
            next=written(self._step(option, 1)),
            hint=words.meaning(option, value, self._rules),
            changed=value != getattr(PRESETS[self._preset], option),
        )

    def _step(self, option: str, way: int) -> Value:
        values, value = OPTIONS[option], getattr(self._rules, option)
        if option == "target":
            steps = int(value) / _TARGET_STEP
            nearest = floor(steps) + 1 if way == 1 else ceil(steps) - 1
            return max(1, min(len(values), nearest * _TARGET_STEP))
        return values[(values.index(value) + way) % len(values)]

    def _change(self, option: str, typed: str) -> None:
        field = self._field(option)
        if typed or field.choices:
            self._set(option, typed or field.next)
        else:
            accept = partial(self._set, option)
            self._context.dialogs.open(
                lambda: text_entry(field.label, "", accept, value=field.value)
            )

    def _set(self, option: str, typed: str) -> None:
        value = read_value(_(words.TITLES[option]), typed, OPTIONS[option])
        self._rules, self._saved = replace(self._rules, **{option: value}), False

    def _use(self, _value: str) -> None:
        if not self._rules.clash():
            propose(self._context, self._preset, self._rules)

    def _ask_name(self, files: Files) -> None:
        def save(name: str) -> None:
            files.save_rules(name.strip(), self._preset, self._rules)
            self._saved = True

        if not self._rules.clash():
            self._context.dialogs.open(
                lambda: text_entry(_("Save these rules"), _("Under what name?"), save)
            )
