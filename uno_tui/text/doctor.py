"""The lines of `--doctor`."""

from collections.abc import Iterator
from functools import partial
from typing import Literal, NamedTuple

from uno_protocol.address import Address
from uno_protocol.handshake import VERSION
from uno_protocol.problem import Problem, ProblemCode
from uno_protocol.reach import reach_of
from uno_protocol.text import plain_name
from uno_tui.text.language import N_, _, colon
from uno_tui.text.problems import explain

_SMALLEST = (40, 15)
_SLOW_S = 1.0
_STEP_THAT_FAILED: dict[str, tuple[ProblemCode, ...]] = {
    "name": ("unknown_host",),
    "port": (
        "nobody_there",
        "bad_proxy",
        "no_proxy_there",
        "proxy_refused",
        "proxy_forbids_port",
        "not_a_broker",
        "not_a_websocket",
    ),
    "tls": (
        "untrusted_certificate",
        "misnamed_certificate",
        "expired_certificate",
        "wrong_broker_key",
        "tls_not_spoken",
        "tls_needed",
    ),
    "login": (
        "login_needed",
        "login_refused",
        "broker_refused",
        "broker_unavailable",
        "topics_denied",
        "broker_lost",
    ),
}


class Finding(NamedTuple):
    """One line: how a thing is, and what to do if it is not well."""

    state: Literal["ok", "note", "wrong"]
    subject: str
    text: str

    def __str__(self) -> str:
        marks = {"ok": _("ok"), "note": _("note"), "wrong": _("WRONG")}
        return (
            f"{marks[self.state]:{max(map(len, marks.values()))}}  {colon(self.subject)}{self.text}"
        )


def terminal(kind: str, size: tuple[int, int] | None, is_unicode: bool) -> Finding:
    subject = _("Terminal")
    note = partial(Finding, "note", subject)
    if size is None:
        return note(_("there is none; run the game in one (ssh -t), or use --plain."))
    if kind in ("", "dumb"):
        return note(_("TERM names none that can be drawn on; set it, or use --plain."))
    shown = f"{size[0]}x{size[1]}"
    if size[0] < _SMALLEST[0] or size[1] < _SMALLEST[1]:
        too_small = _("{size} is too small; make it 40x15 or more.", size=shown)
        return Finding("wrong", subject, too_small)
    if not is_unicode:
        return note(
            _("the locale is not UTF-8, so cards are drawn in ASCII; set LANG to change that.")
        )
    return Finding("ok", subject, f"{kind}, {shown}, UTF-8")


def data_folder(path: object, error: str | None) -> Finding:
    if error is None:
        return Finding("ok", _("Data folder"), str(path))
    text = _(
        "{path} cannot be written ({detail}), so nothing can be resumed; "
        "mend that, or set XDG_DATA_HOME.",
        path=path,
        detail=error,
    )
    return Finding("wrong", _("Data folder"), text)


def club(folder: object, found: str | Problem) -> Finding:
    """Where a club of this name is kept, which its folder's own name may not tell."""
    if isinstance(found, Problem):
        return Finding("note", _("A club that cannot be opened"), explain(found))
    return Finding("ok", _("Club {name}", name=found), str(folder))


def settings(fault: Problem) -> Finding:
    return Finding("wrong", _("Settings"), explain(fault))


def own_address(host: str) -> Finding:
    reach = reach_of(host)
    advice = {
        "machine": N_("{host} works only on this machine; for friends, connect to a network."),
        "network": N_("{host} works on this network; for friends elsewhere, host with --relay."),
        "anywhere": N_(
            "{host} is public; let port 8660 through the firewall, or host with --relay."
        ),
    }
    state: Literal["ok", "note"] = "note" if reach == "machine" else "ok"
    return Finding(state, _("Address"), _(advice[reach], host=host))


def broker(address: Address, trouble: Problem | None, key_is_pinned: bool) -> Iterator[Finding]:
    """The steps to a broker, as far as the first that failed."""
    if not address.tls:
        tls = _("none; the game's own messages are encrypted anyway")
    else:
        tls = _("the key is the invite's") if key_is_pinned else _("the certificate is trusted")
    steps = {
        "name": (_("Name"), address.host),
        "port": (_("Port"), _("{address} answers", address=address)),
        "tls": ("TLS", tls),
        "login": (_("Login"), address.user or _("none needed")),
    }
    for step, (subject, text) in steps.items():
        if trouble and trouble.code in _STEP_THAT_FAILED[step]:
            yield Finding("wrong", subject, explain(trouble))
            return
        yield Finding("ok", subject, text)


def round_trip(broker_s: float, host_s: float | None) -> Finding:
    text = _("{ms} ms to the broker", ms=round(1000 * broker_s))
    if host_s is not None:
        text += ", " + _("{ms} ms to the host", ms=round(1000 * host_s))
    if (host_s or broker_s) < _SLOW_S:
        return Finding("ok", _("Latency"), text)
    slow = _("{times}; that is slow, and a nearer relay would help.", times=text)
    return Finding("note", _("Latency"), slow)


def browsers(trouble: Problem | None) -> Finding:
    if trouble:
        return Finding("wrong", _("Browsers"), explain(trouble))
    return Finding("ok", _("Browsers"), _("the host answers a page"))


def heir(name: str) -> Finding:
    return Finding("note", _("Host"), explain(Problem("heir_hosts", name=plain_name(name))))


def host(trouble: Problem | None) -> Finding:
    if trouble:
        return Finding("wrong", _("Host"), explain(trouble))
    speaks = _("speaks version {version} of the protocol", version=VERSION)
    return Finding("ok", _("Host"), speaks)
