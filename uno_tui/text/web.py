"""What the web page says by itself, and what it is told when a guest's stay ends."""

from uno_protocol.decks import DECKS
from uno_tui.text.cards import card_name, label
from uno_tui.text.door import REFUSALS, STOPPED
from uno_tui.text.language import N_, _, clause_comma
from uno_tui.text.problems import SENTENCES
from uno_tui.text.reach import link_reach

_ENDINGS = {
    "wrong_link": N_("This link opens no table here; copy all of it, or ask for a new one."),
    "old_link": N_(
        "The club has a new link. Ask for it and open it in this browser: you will be who you were."
    ),
    "stale_page": N_(
        "The host has another version of the game now. Reload this page: your seat is kept."
    ),
    "wrong_origin": N_(
        "The table does not know this page's address. Ask the host to give it with --web-url."
    ),
    "table_closed": N_(
        "The table is closed to newcomers; ask its owner to open it. "
        "If you have a seat, open your own link."
    ),
    "door_full": REFUSALS["door_full"],
    "replaced": N_("Your seat is now being played from another tab or device."),
    "door_closed": N_("The host has stopped the table. This page comes back when it reopens."),
    "club_closed": N_(
        "The host has ended this table, and it goes on as a club: the same link works next time."
    ),
    "no_name_given": N_("You did not sit down in time."),
    "too_fast": N_("This page sent more than the table accepts."),
    "stopped": STOPPED,
    "left": N_("You have left the table."),
}


def ending(code: str) -> str:
    """Why a stay has ended. A page has its own words where a terminal's name a command."""
    return _(_ENDINGS.get(code) or SENTENCES[code])


def no_such_page() -> str:
    return _("There is nothing at this address; copy all of the link, or ask for a new one.")


def not_loaded() -> tuple[str, str]:
    """What a page says when one of its files did not come, and its button."""
    return _("The page did not load. Check your connection, and reload it."), _("Try again")


def needs_https() -> str:
    return _(
        "This page is not encrypted, so it opens only on the host's own network or VPN. "
        "Ask the host for an https link (--web-url), or for an invite."
    )


def http_warning(link: str) -> str:
    """A warning about plain HTTP. Empty for a link with TLS, or one that stays on this machine."""
    if not link.startswith("http://") or link_reach(link) == "machine":
        return ""
    return _("Not encrypted: others on the network can see this link, and the cards.")


def page_words() -> dict[str, str]:
    """The labels that are no part of the controller's display, by the page's names for them."""
    cards = (card for deck in DECKS.values() for side in deck.cards.values() for card in side)
    return {
        "connecting": _("Connecting…"),
        "lost": _("The table cannot be reached. Trying again; your seat is kept."),
        "come_back": _("Go to the table"),
        "close": _("close"),
        "ok": _("OK"),
        "send": _("send"),
        "next": _("next"),
        "less": _("less"),
        "more": _("more"),
        "ready": _("ready"),
        "say": _("Say something…"),
        "log": _("Log and chat"),
        "players": _("Players"),
        "rules": _("Rules"),
        "hand": _("Your hand"),
        "pile": _("Draw from the pile"),
        "graph": _("The scores after each round"),
        "qr": _("The link as a QR code"),
        "comma": clause_comma(),
        "copy": _("copy"),
        "copy_yourself": _("This browser does not let the page copy. Copy it from here:"),
        **{f"card {label(card)}": card_name(card) for card in cards},
    }
