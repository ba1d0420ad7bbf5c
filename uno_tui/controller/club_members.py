"""The list of a club's members, in which an operator removes, readmits and joins them."""

from collections.abc import Iterator
from functools import partial

from uno_protocol.club_queries import MemberRow, MembersQuery
from uno_protocol.requests import (
    JoinMembers,
    ReadmitMember,
    Refusal,
    RemoveMember,
    ReplaceLink,
    SetOperator,
)
from uno_protocol.text import name_key, plain_name
from uno_tui.controller.context import Context
from uno_tui.dialogs.stack import Dialog, Item, choice
from uno_tui.text.language import _, listed, ngettext
from uno_tui.text.refusals import refusal


class MembersScreens:
    """The list of members and the questions behind it. The list is fetched after each change."""

    def __init__(self, context: Context) -> None:
        self.rows: tuple[MemberRow, ...] = ()
        self._context = context
        self._refusal: Refusal | None = None

    def open(self) -> None:
        self._refusal = None
        self._context.ask(MembersQuery())
        self._context.dialogs.open(self._list_dialog)

    def answered(self, refused: Refusal | None) -> None:
        """The host has answered a request about a member."""
        self._refusal = refused
        self._context.ask(MembersQuery())

    def _by_name(self) -> list[MemberRow]:
        """In this order "Ann 2" stands next to "Ann"."""
        return sorted(self.rows, key=lambda row: name_key(row.name))

    def _list_dialog(self) -> Dialog:
        items = [
            Item(str(row.id), _name(row), partial(self._open_member, row), _notes(row))
            for row in self._by_name()
        ]
        text = "" if items else _("Asking the host…")
        error = refusal(self._refusal) if self._refusal else ""
        return choice(_("Members"), items, text=text, error=error, stays_open=True)

    def _open_member(self, row: MemberRow) -> None:
        self._refusal = None
        self._context.dialogs.open(
            lambda: choice(_name(row), [*self._powers(row)], text=_notes(row))
        )

    def _powers(self, row: MemberRow) -> Iterator[Item]:
        context, name = self._context, _name(row)
        replace_link = partial(context.ask, ReplaceLink(row.id))
        voids = _("The old personal link stops working, and so do the devices that it added.")
        if row.removed:
            readmit = partial(context.ask, ReadmitMember(row.id))
            yield Item("readmit", _("Let {name} come back", name=name), readmit)
            label = _("Let {name} come back with a new link", name=name)
            yield context.dialogs.confirmed(Item("link", label, replace_link), voids)
            return
        join = partial(context.dialogs.open, partial(self._join_dialog, row))
        hint = _("For one person who is here twice, after a lost key or a cleared browser.")
        yield Item("join", _("Join with another member"), join, hint)
        # At a door, the old link may be the way back.
        if row.is_you and not context.situation.door:
            label = _("Replace your personal link")
            yield context.dialogs.confirmed(Item("link", label, replace_link), voids)
        if row.role == "host" or row.is_you:
            return
        if row.role == "operator":
            unmake = partial(context.ask, SetOperator(row.id, False))
            yield Item("operator", _("Make {name} an ordinary member", name=name), unmake)
        elif row.kind == "person":
            make = partial(context.ask, SetOperator(row.id, True))
            hint = _("Remove, readmit or join members.")
            yield Item("operator", _("Make {name} an operator", name=name), make, hint)
        remove = partial(context.ask, RemoveMember(row.id))
        warning = _(
            "{name} stays out, on every device, until an operator lets them back.", name=name
        )
        yield context.dialogs.confirmed(
            Item("remove", _("Remove {name}", name=name), remove), warning
        )

    def _join_dialog(self, row: MemberRow) -> Dialog:
        context, items = self._context, []
        for into in self._by_name():
            if into.id != row.id and into.kind == row.kind and not into.removed:
                join = partial(context.ask, JoinMembers(row.id, into.id))
                warning = _(
                    "{was} becomes {name}, with the devices and the results of both. "
                    "This cannot be undone.",
                    was=_name(row),
                    name=_name(into),
                )
                item = context.dialogs.confirmed(
                    Item(str(into.id), _("Join the two"), join), warning
                )
                items.append(item._replace(label=_name(into), hint=_notes(into)))
        text = "" if items else _("There is nothing to do about anyone just now.")
        return choice(_("Who is {name} really?", name=_name(row)), items, text=text)


def _name(row: MemberRow) -> str:
    return plain_name(row.name) or "?"


def _notes(row: MemberRow) -> str:
    notes = (
        _("you") if row.is_you else "",
        {"host": _("host"), "operator": _("operator")}.get(row.role, ""),
        _("bot") if row.kind != "person" else "",
        _("removed") if row.removed else "",
        ngettext("{n} match", "{n} matches", row.matches),
    )
    return listed(filter(None, notes))
