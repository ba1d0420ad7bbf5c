"""Desktop notifications: which sequence, and when."""

import pytest

from tools.harness.processes import wait_for
from tools.harness.ssh import NAME_PROMPT, ssh
from uno_tui.ui.notifications import notification

NOTIFICATION = b"\x1b]777;notify;UNO;Your turn\a"


@pytest.mark.parametrize(
    ("environment", "sequence"),
    [
        ({"TERM": "xterm-kitty"}, NOTIFICATION.decode()),
        ({"TERM_PROGRAM": "iTerm.app"}, "\x1b]9;UNO: Your turn\a"),
        ({"TERM": "tmux-256color"}, "\x1bPtmux;\x1b\x1b]777;notify;UNO;Your turn\a\x1b\\"),
        (
            {"TMUX": "/a,1,0", "LC_TERMINAL": "iTerm2"},
            "\x1bPtmux;\x1b\x1b]9;UNO: Your turn\a\x1b\\",
        ),
    ],
)
def test_one_sequence_is_sent_for_the_terminal(environment, sequence):
    assert notification("Your turn", environment) == sequence


def test_no_text_can_end_the_sequence_or_begin_another():
    sent = notification("a\a\x1b]52;c;eA==\x1b\\\x9c\x18\nb", {})
    body = sent.removeprefix("\x1b]777;notify;UNO;").removesuffix("\a")
    assert body.isprintable() and ";" not in body


@pytest.mark.parametrize("is_away", [False, True])
def test_a_guest_of_the_door_is_notified_only_while_looking_away(processes, is_away):
    opened = processes.host("--ssh", 0, "--players", 2, "--pace", 0).next("open")
    guest = processes.terminal(ssh(opened["ssh"], processes.folder))
    guest.see(NAME_PROMPT)
    guest.press("Bo", "enter")
    guest.see("Bo sits down")
    guest.press("\x1b[O" if is_away else "\x1b[I")
    processes.bot(opened["invite"], "Ann")
    wait_for(lambda: guest.text and b"Your turn - UNO" in guest.output, "the turn")
    assert guest.output.count(NOTIFICATION) == is_away
