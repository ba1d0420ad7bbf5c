"""A desktop notification, as a sequence that a terminal acts on. It travels over SSH too."""

from collections.abc import Mapping

from uno_protocol.text import plain


def notification(text: str, environment: Mapping[str, str]) -> str:
    """The sequence for the terminal that these variables describe.

    Only one is sent, since a terminal that knows several would show each. OSC 777 is known to most
    that have notifications, and iTerm2 knows only OSC 9. Other terminals ignore both.
    """
    body = plain(text).replace(";", ",")
    names = environment.get("TERM_PROGRAM", ""), environment.get("LC_TERMINAL", "")
    is_iterm = any(name.startswith("iTerm") for name in names)
    sequence = f"\x1b]9;UNO: {body}\a" if is_iterm else f"\x1b]777;notify;UNO;{body}\a"
    if "TMUX" in environment or environment.get("TERM", "").startswith("tmux"):
        return "\x1bPtmux;" + sequence.replace("\x1b", "\x1b\x1b") + "\x1b\\"
    return sequence
