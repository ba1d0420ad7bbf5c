"""Relays: open brokers that both sides dial, so that neither needs an open port."""

from collections.abc import Iterable

from uno_protocol.address import Address, read_broker
from uno_protocol.problem import Problem
from uno_tui.storage.settings import Settings

SHIPPED = (
    "mqtts://test.mosquitto.org:8886",
    "wss://test.mosquitto.org:8081/mqtt",  # for those who must go through a proxy
    "mqtt://test.mosquitto.org:1883",  # for when its TLS is down: all is sealed anyway
)
"""Someone else's server."""
SHIPPED_SPECTATORS = 4
DEFAULT_PAGE_URL = ""
"""Where the project publishes the static page. It has no site yet."""


def usual_relays(settings: Settings, fault: Problem | None) -> tuple[str, ...]:
    """The relays to use when none is named: those in the settings, or else the shipped one.

    Raises the settings' `fault` if it may be what hides the player's own relays.
    """
    if fault and not settings.relays:
        raise fault
    return tuple(dict.fromkeys(settings.relays or SHIPPED))


def usual_page_url(settings: Settings) -> str:
    """The page to link to when none is named. Empty if there is none."""
    return settings.page_url or DEFAULT_PAGE_URL


def is_shipped(address: Address) -> bool:
    return address.host.rstrip(".") in hosts_of(SHIPPED)


def any_is_shipped(urls: Iterable[str]) -> bool:
    return any(is_shipped(read_broker(url)) for url in urls)


def hosts_of(urls: Iterable[str]) -> tuple[str, ...]:
    """The servers behind some relays, each once. Consent is given for a server."""
    return tuple(dict.fromkeys(read_broker(url).host for url in urls))


def needs_consent(urls: Iterable[str], settings: Settings) -> bool:
    """Whether a player with a screen has yet to agree to one of these relays."""
    return not set(hosts_of(urls)) <= set(settings.agreed_relays)


def with_consent(urls: Iterable[str], settings: Settings) -> tuple[str, ...]:
    """The value of the setting `agreed_relays` once the player has agreed to these."""
    return tuple(dict.fromkeys(settings.agreed_relays + hosts_of(urls)))
