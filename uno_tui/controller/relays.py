"""Opening a table to friends anywhere. A relay is never used unasked, and a yes is remembered."""

from collections.abc import Callable
from functools import partial

from uno_protocol.problem import Problem
from uno_tui.controller.context import Context
from uno_tui.controller.local_requests import AddRelays
from uno_tui.controller.profile import Profile
from uno_tui.dialogs.stack import Dialog, Item, choice
from uno_tui.runtime import relays
from uno_tui.text.language import _
from uno_tui.text.reach import relay_consent


def usual_relays(profile: Profile) -> tuple[str, ...]:
    return relays.usual_relays(profile.settings, profile.files and profile.files.settings_fault())


def consent_dialog(
    profile: Profile, urls: tuple[str, ...], agreed: Callable[[Problem | None], object]
) -> Dialog:
    """On a yes, `agreed` is called with why that could not be remembered, if so."""

    def agree() -> None:
        agreed(profile.change(agreed_relays=relays.with_consent(urls, profile.settings)))

    text = "\n\n".join(relay_consent(relays.hosts_of(urls), relays.any_is_shipped(urls)))
    items = [Item("use", _("Use the relay"), agree), Item("cancel", _("Cancel"), lambda: None)]
    return choice(_("Play through a relay?"), items, text=text)


def open_to_anywhere(context: Context) -> None:
    """Put the table that this player hosts on relays too."""
    with_relays(context, lambda urls: context.ask(AddRelays(urls)))


def with_relays(context: Context, use: Callable[[tuple[str, ...]], None]) -> None:
    """Use the player's usual relays, after asking if they have not agreed to them yet."""

    def dial(unsaved: Problem | None = None) -> None:
        use(urls)
        if unsaved:
            context.warn(unsaved)

    try:
        urls = usual_relays(context.profile)
    except Problem as fault:
        context.warn(fault)
        return
    if relays.needs_consent(urls, context.profile.settings):
        context.dialogs.open(partial(consent_dialog, context.profile, urls, dial))
    else:
        dial()
