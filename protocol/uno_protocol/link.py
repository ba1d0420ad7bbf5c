"""The one link for browsers and terminals: the address of the static page, and an invite.

    https://ann.example/uno/#unowss://relay.example:443/CODE

`read_invite` finds the invite in it, as in any other text.
"""

import re

from uno_protocol.address import Address, read_host_port
from uno_protocol.invite import Invite, personal_token_in, read_invite, with_personal_token
from uno_protocol.problem import BadInput
from uno_protocol.reach import reach_of

_PAGE_URL = re.compile(r"(https?|file)://([^/@\s#?]*)(/[!$-;=@-~]*)?", re.IGNORECASE)
_LONGEST_PAGE_URL = 200
_LOOPBACK = ("127.0.0.1", "localhost")
"""As the page's security policy names it, which has no way to write an IPv6 address."""


def read_page_url(typed: str) -> str:
    """The page's address. A browser gives its cryptography only to a page from a secure place."""
    found = _PAGE_URL.fullmatch(typed.strip()) if len(typed) <= _LONGEST_PAGE_URL else None
    if found is None:
        raise BadInput("bad_page_url", value=typed)
    scheme, host_port, path = found[1].lower(), found[2].lower(), found[3] or "/"
    if scheme == "file":
        is_secure = not host_port
    else:
        is_secure = reach_of(read_host_port(host_port)[0]) == "machine" or scheme == "https"
    if not is_secure:
        raise BadInput("bad_page_url", value=typed)
    return f"{scheme}://{host_port}{path}"


def is_for_browsers(broker: Address) -> bool:
    """Whether a page would dial this broker."""
    return broker.path is not None and (broker.tls or broker.host in _LOOPBACK)


def suits_browsers(invite: Invite) -> bool:
    return any(map(is_for_browsers, invite.brokers))


def link_of(page_url: str, invite: Invite | None) -> str:
    """Empty unless there is a page, and a broker that it can dial."""
    return f"{page_url}#{invite}" if page_url and invite and suits_browsers(invite) else ""


def for_phones(link: str) -> str:
    """A link without what no browser uses, so that its QR code is smaller."""
    page_url, _sign, fragment = link.partition("#")
    if "://" not in fragment:  # The web door's has only a token.
        return link
    invite, token = read_invite(fragment), personal_token_in(fragment)
    first, *spares = (each._replace(pin=None) for each in invite.brokers if is_for_browsers(each))
    short = link_of(page_url, Invite(first, invite.code, tuple(spares)))
    return with_personal_token(short, token) if token else short


def is_link(text: str) -> bool:
    """Whether an invite stands behind a page's address."""
    return re.search(r"(https?|file)://\S*#", text, re.IGNORECASE) is not None


def page_url_in(text: str) -> str:
    """The page's address in a link as it was pasted. Empty if it is not there whole."""
    found = re.search(r"(https?|file)://[^\s#?]*(?=#)", text, re.IGNORECASE)
    try:
        return read_page_url(found[0]) if found else ""
    except BadInput:
        return ""
