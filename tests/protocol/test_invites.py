"""Invites and addresses, as people pass them on."""

import html
import shlex
from contextlib import suppress
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from uno_protocol.address import Address, read_broker
from uno_protocol.invite import Invite, code_of, pin_of, read_invite
from uno_protocol.problem import BadInput
from uno_protocol.text import cells, checked_name, plain, plain_name

CODE = next(code for n in range(99) if {"0", "1"} <= set(code := code_of(bytes([n]) * 32)))
INVITE = Invite(Address("example.org", 8660), CODE)
TEXT = str(INVITE)
PIN = pin_of(b"a key")
LONG = Invite(
    Address("club.example", 8883, True, user="Zoé+~ 1", pin=PIN),
    CODE,
    (Address("endless.example", 443, True, "/a/Path?b=%20"), Address("fd00::1", 1883)),
)
ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
fuzzing = settings(derandomize=True, database=None, deadline=None, max_examples=400)


def code_for(text):
    with pytest.raises(BadInput) as refusal:
        read_invite(text)
    return refusal.value.code


@pytest.mark.parametrize(
    "pasted",
    [
        TEXT.lower(),
        TEXT.upper(),
        TEXT.replace("-", ""),
        TEXT.replace("-", "–"),
        TEXT[:-23] + TEXT[-23:].replace("0", "O").replace("1", "l"),
        f'"{TEXT}".',
        f"«{TEXT}»",
        f"<{TEXT}>",
        f"$ uno-tui --join '{TEXT}' --name Ana",
        f"uno-tui --join {TEXT} --name Ana",
        f"come and play: {TEXT} see you there",
        f"{TEXT[:30]}\n{TEXT[30:]}\r\n",
        f"{TEXT[:12]}\n{TEXT[12:]}",
        f"\u200e{TEXT}\u200b",
        TEXT.replace(":8660", ""),
        f"> {TEXT[:30]}\n> > {TEXT[30:]}\n> see you",
        TEXT.replace("-", "\\-"),
        f"{TEXT} + bring snacks",
        f"{TEXT}+anything",
    ],
)
def test_an_invite_survives_being_passed_on(pasted):
    assert read_invite(pasted) == INVITE


RELAYED = Invite(
    Address("relay.example", 8883, True, user="uno", pin=PIN),
    CODE,
    (Address("relay.example", 443, True, "/mqtt"),),
)
MESSAGES = [
    *("快来玩{}。等你", "邀请：「{}」，快来！", "（{}）", "【{}】", "加入{}一起玩", "{}——快来"),
    *("Заходи: «{}».", "„{}“", "{}вот", "{}—жду", "Viens\u202f: «\u00a0{}\u00a0»\u202f!"),
    *("¡Únete! ¿{}?", "{}¡ánimo!", "Entra aí: {}é já", "{}…", "{}—see you", "{}-see you", "{}🎉"),
    *("({})", "[{}]", "`{}`", "```\n{}\n```", "**{}**", "_{}_", "~~{}~~", "||{}||", "{}/"),
    *("[join]({})", "[{0}]({0})", "<{}|join>", '<a href="{0}">{0}</a>', "&lt;{}&gt;"),
    *(
        "{}?fbclid=IwAR0x_y-Z",
        "{}&utm_source=chat",
        "{}#x",
        "{}%20",
        "{}%20see%20you",
        "{}%E3%80%82",
    ),
    *("\u2066{}\u2069", "\ufeff{}\u2060", "One looks like uno://HOST:PORT/CODE. Mine is {}"),
]


@pytest.mark.parametrize("invite", [INVITE, RELAYED, LONG], ids=["short", "relayed", "long"])
def test_an_invite_is_found_in_whatever_a_chat_puts_round_it(invite):
    for message in MESSAGES:
        assert read_invite(message.format(invite)) == invite, message


@pytest.mark.parametrize("invite", [INVITE, RELAYED], ids=["short", "relayed"])
@pytest.mark.parametrize(
    "changed",
    [
        str.upper,
        str.lower,
        str.capitalize,
        quote,
        lambda text: quote(text, safe=":/+"),
        lambda text: quote(text, safe=":/="),
        lambda text: quote(quote(text, safe="")),
        lambda text: f"https://out.example/l.php?u={quote(text, safe='')}&h=AT0",
        lambda text: html.escape(text).replace("/", "&#x2F;").replace("+", "&#43;"),
        lambda text: text.replace("+", " "),
        lambda text: "".join(chr(ord(each) + 0xFEE0) for each in text),
        lambda text: "\u200b".join(text),
        lambda text: text.replace("-", "\u00ad\u2011"),
        lambda text: f"{text[:30]}%0A{text[30:]}",
        lambda text: f"│ {text[:30]} │\n│ {text[30:]} │",
    ],
)
def test_an_invite_is_the_same_after_a_chat_has_rewritten_it(invite, changed):
    assert read_invite(changed(str(invite))) == invite


def test_a_links_label_that_was_cut_short_anywhere_gives_way_to_the_link():
    text = str(LONG)
    for length in range(len(text)):
        assert read_invite(f"[{text[:length]}…]({text})") == LONG


@pytest.mark.parametrize(
    "address",
    [
        Address("10.0.0.7", 1),
        Address("fd00::1", 8660),
        Address("a.b", 8883, True),
        Address("a.b", 443, True, "/mqtt"),
        Address("::1", 80, path="/"),
    ],
)
def test_an_invite_is_one_word_that_needs_no_quoting(address):
    invite = Invite(address, CODE)
    assert shlex.quote(str(invite)) == str(invite)
    assert read_invite(str(invite)) == invite
    assert CODE not in repr(invite)


def test_every_cut_every_wrong_character_and_every_swap_is_caught():
    assert {code_for(TEXT[:length]) for length in range(len(TEXT))} == {
        "not_an_invite",
        "invite_cut",
    }
    for place in range(len(CODE)):
        wrong = {CODE[:place] + other + CODE[place + 1 :] for other in ALPHABET}
        wrong.add(CODE[:place] + CODE[place : place + 2][::-1] + CODE[place + 2 :])
        assert {code_for(f"uno://host/{code}") for code in wrong - {CODE}} == {"invite_mistyped"}
    assert code_for(TEXT + "7") == "invite_mistyped"


@fuzzing
@given(st.text(max_size=20), st.integers(0, len(TEXT)), st.integers(0, 6))
def test_anything_is_an_invite_or_a_clear_refusal(noise, place, cut):
    with suppress(BadInput):
        invite = read_invite(TEXT[:place] + noise + TEXT[place + cut :])
        assert read_invite(str(invite)) == invite


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("mqtt://host", Address("host", 1883)),
        ("host:9", Address("host", 9)),
        ("MQTTS://Ana@Host/", Address("host", 8883, True, user="Ana")),
        ("mqtt://a@b.c@[::1]:5", Address("::1", 5, user="a@b.c")),
        ("ws://host", Address("host", 80, path="/")),
        ("WSS://ana@host/Mqtt?k=é", Address("host", 443, True, "/Mqtt?k=%C3%A9", "ana")),
    ],
)
def test_broker_addresses(url, expected):
    assert read_broker(url) == read_broker(expected.url) == expected


@fuzzing
@given(
    st.sampled_from(["", "mqtt://", "wss://a@", "ws://h/"]), st.text(max_size=30), st.integers(1, 3)
)
def test_anything_is_an_address_or_a_clear_refusal(start, noise, times):
    with suppress(BadInput):
        address = read_broker(start + noise * times**6)
        assert read_invite(str(Invite(address, CODE))).address == address


def test_a_long_invite_is_one_word_and_survives_a_break_at_any_place():
    text = str(LONG)
    assert shlex.quote(text) == text and read_invite(text) == LONG
    assert read_invite(f"{text}\nGet it at https://example.org") == LONG
    for place in range(len(text)):
        assert read_invite(f"> {text[:place]}\n> {text[place:]} see you") == LONG


def test_a_long_invite_that_is_cut_is_refused_or_is_its_first_part():
    text = str(LONG)
    first_part = Invite(LONG.address._replace(user=None, pin=None), CODE)
    for length in range(text.index("+"), text.index("=") + 1):
        assert read_invite(text[:length]) == first_part
    assert {code_for(text[:length]) for length in range(text.index("=") + 1, len(text))} == {
        "invite_cut"
    }
    assert code_for(text.replace(PIN, PIN[1:])) == "invite_damaged"


def test_what_a_later_version_adds_to_an_invite_is_skipped():
    text = str(LONG).replace("+end", "+colour=red+quic://far:1+user=x+end")
    assert read_invite(text) == LONG


@fuzzing
@given(st.text(max_size=9), st.integers(0, 170), st.integers(0, 6), st.integers(1, 3))
def test_anything_in_a_long_invite_gives_an_invite_or_a_clear_refusal(noise, place, cut, times):
    with suppress(BadInput):
        invite = read_invite(str(LONG)[:place] + noise * times**6 + str(LONG)[place + cut :])
        assert read_invite(str(invite)) == invite


@fuzzing
@given(st.text(st.characters(codec=None), max_size=60))
def test_cleaned_text_is_printable_and_stays_as_it_is(text):
    assert plain(plain(text)) == plain(text)
    assert not set(plain(text)) & set("\x1b\n\x7f\x9b\u202e\u2028\ud800")
    name = plain_name(text)
    assert cells(name) <= 16 and len(name.encode()) <= 64
    if cells(name):
        assert checked_name(name) == name
