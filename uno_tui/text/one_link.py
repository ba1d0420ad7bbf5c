"""What the static page says before any host has answered, and what a host is told of its link."""

from uno_protocol.invite import Invite
from uno_protocol.link import suits_browsers
from uno_tui.text.language import _
from uno_tui.text.problems import SENTENCES
from uno_tui.text.web import page_words

_LABELS = ("connecting", "lost", "come_back", "ok")


def words_before_a_host() -> dict[str, str]:
    """By the page's names for them. It fills in the fields in braces itself."""
    address, user, labels = "{address}", "{user}", page_words()
    return {name: labels[name] for name in _LABELS} | {
        "old_browser": _(
            "This browser is too old for the game. "
            "Update it: Chrome 137, Firefox 132 and Safari 17 are new enough."
        ),
        "insecure": _("This page works only at an https address; ask the host for one."),
        "framed": _("This page does not work inside another; open the link in a tab of its own."),
        "join": _("Join a table"),
        "paste": _("Paste the link that the host sent you."),
        "link_cut": _("The link is cut short, or has a mistake in it; copy all of it."),
        "no_websocket": _(SENTENCES["no_websocket"]),
        "no_relay": _(
            "The relay {address} does not answer, or this browser does not trust its certificate. "
            "Trying again.",
            address=address,
        ),
        "turned_down": _(SENTENCES["broker_refused"], address=address),
        "host_away": _(
            "The relay answers, but the host is away. This page waits for them. "
            "If the others are in, ask for a new link."
        ),
        "heir_hosts": _(SENTENCES["heir_hosts"], name="{name}"),
        "login": _("The broker wants a login"),
        "password": _("Password of {user} at {address}", user=user, address=address),
        "wrong_password": _("That login was refused."),
        "old_page": _(
            "This page is older than the host's game. "
            "Whoever publishes {address} must write a new one, with uno-tui --page.",
            address=address,
        ),
        "old_host": _("The host's uno-tui is older than this page; ask the host to upgrade."),
    }


def link_caption() -> str:
    return _("Friends open this in a browser, or give it to uno-tui --join:")


def what_a_phone_needs(invite: Invite) -> str:
    """For a host on a relay who has no link to show."""
    if suits_browsers(invite):
        return _("For a phone to join, publish the page (--page) and host with --page-url.")
    return _("For a phone to join, host with a wss:// relay and --page-url.")


def page_written(path: object) -> str:
    return _(
        "The page is in {path}. Put it on an https site, and host with --relay --page-url URL.",
        path=path,
    )
