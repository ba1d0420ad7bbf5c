"""A door's tokens are found in whatever people bring, and in nothing else."""

from urllib.parse import quote

import pytest

from uno_tui.club.tokens import Tokens

TOKENS = Tokens(b"d" * 32)
CLAIM = TOKENS.of_public_key(b"a key")
AROUND = [
    "{}.",
    "{}。等你",
    "«{}»",
    "({})",
    "<{}>",
    "{}?fbclid=IwAR0x",
    "{}%20see%20you",
    "join:{}now",
]
WITHIN = [
    str.upper,
    lambda token: f"{token[:7]}\r\n> {token[7:]}",
    lambda token: quote("\u200b".join(token)),
    lambda token: "".join(chr(ord(each) + 0xFEE0) for each in token),
]


@pytest.mark.parametrize("changed", [*(each.format for each in AROUND), *WITHIN])
def test_a_token_is_the_same_whatever_was_put_round_it_or_into_it(changed):
    table, personal = changed(TOKENS.table), changed(CLAIM.token)
    assert TOKENS.opens_table(table) and TOKENS.of_personal(table) is None
    assert TOKENS.of_personal(personal) == CLAIM and not TOKENS.opens_table(personal)


def test_a_token_that_is_cut_mistyped_or_another_tables_opens_nothing():
    for token in (TOKENS.table, CLAIM.token):
        for place, letter in enumerate(token):
            mistyped = token[:place] + ("b" if letter == "a" else "a") + token[place + 1 :]
            for text in (token[:place], mistyped):
                assert not (TOKENS.opens_table(text) or TOKENS.of_personal(text))
        other = Tokens(b"e" * 32)
        assert not (other.opens_table(token) or other.of_personal(token))
