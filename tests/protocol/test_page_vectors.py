"""A page's test vectors hold for the host's code, for the README's formulas, and in a browser."""

import json
import zlib
from base64 import b64decode, urlsafe_b64encode
from hashlib import sha256
from pathlib import Path
from types import SimpleNamespace

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from tests.protocol.test_vectors import giving
from tools.harness.web import chromium
from uno_protocol.club import prove_club
from uno_protocol.handshake import Hello
from uno_protocol.keys import sign
from uno_protocol.page_channel import (
    PAGE_WELCOME,
    PageGreetings,
    PageHandshake,
    answer_page,
    seat_statement,
)
from uno_protocol.page_stream import PageStream
from uno_protocol.wire import Unreadable
from uno_tui.web.site import STATIC

TEXT = ("code", "table", "club_name", "intent", "message")
WRITTEN = json.loads((Path(__file__).parents[2] / "protocol/page_vectors.json").read_text())
v = SimpleNamespace(
    **{key: value if key in TEXT else bytes.fromhex(value) for key, value in WRITTEN.items()}
)
OWN, OFFERED = (
    X25519PrivateKey.from_private_bytes(each)
    for each in (v.page_ephemeral_private, v.host_ephemeral_private)
)


def pages_handshake():
    return PageHandshake(v.code, v.inbox, giving(v.page_ephemeral_private, v.hello_nonce))


def welcome_by(host_key, club):
    greetings = PageGreetings(v.code, giving(v.welcome_nonce))
    hello = greetings.open(v.hello_packet, Hello)
    welcome, channel = answer_page(hello, host_key, club, giving(v.host_ephemeral_private))
    return greetings.seal(PAGE_WELCOME, welcome), channel


def forged_welcomes():
    """By a holder of the invite with another key, and with a club's proof for another host."""
    elsewhere = prove_club(v.club_private, v.club_name, v.seat_private)
    return [welcome_by(v.seat_private, None)[0], welcome_by(v.host_private, elsewhere)[0]]


def test_the_code_makes_the_vectors():
    handshake = pages_handshake()
    club = prove_club(v.club_private, v.club_name, v.host_private)
    welcome, hosts = welcome_by(v.host_private, club)
    assert (handshake.packet, welcome) == (v.hello_packet, v.welcome_packet)
    _welcome, pages = handshake.accept(welcome)
    assert sign(v.seat_private, seat_statement(pages)) == v.seat_signature

    page, host = (PageStream(each, 0, 0, 8192) for each in (pages, hosts))
    page.send(v.intent.encode())
    assert page.flush(0) == [v.intent_packet]
    assert host.receive(v.intent_packet, 0) == [v.intent.encode()]
    host.send(v.message_deflated)
    assert host.flush(0) == [v.message_packet]
    assert page.receive(v.message_packet, 0) == [v.message_deflated]


def test_a_welcome_that_is_not_the_hosts_own_is_refused():
    for welcome in forged_welcomes():
        with pytest.raises(Unreadable):
            pages_handshake().accept(welcome)


def test_the_formulas_make_the_vectors():
    def hkdf(secret, info, length):
        return HKDF(SHA256(), length, None, info).derive(secret)

    def greeting(packet):
        cipher = AESGCM(hkdf(v.code.encode(), b"uno page greeting", 32))
        return json.loads(cipher.decrypt(packet[1:13], packet[13:], packet[:1]))

    def sealed(key, heard, data):
        header = b"\6" + keys[:8] + (1).to_bytes(8)
        plain = heard.to_bytes(4) + (1).to_bytes(4) + b"\0" + len(data).to_bytes(2) + data
        return header + AESGCM(key).encrypt((1).to_bytes(12), plain.ljust(256, b"\0"), header)

    host = Ed25519PrivateKey.from_private_bytes(v.host_private)
    publics = [each.public_key().public_bytes_raw() for each in (OWN, host, OFFERED)]
    transcript = sha256(b"uno page handshake\1\1" + v.inbox + b"".join(publics)).digest()
    hello, welcome = greeting(v.hello_packet), greeting(v.welcome_packet)
    assert (v.hello_packet[0], v.welcome_packet[0], transcript) == (4, 5, v.transcript)
    assert (hello["version"], b64decode(hello["ephemeral"])) == (1, publics[0])
    assert b64decode(welcome["signature"]) == host.sign(b"uno page host" + transcript)
    seat = Ed25519PrivateKey.from_private_bytes(v.seat_private)
    assert seat.sign(b"uno page seat" + transcript) == v.seat_signature

    keys = hkdf(OWN.exchange(OFFERED.public_key()), b"uno page channel" + transcript, 72)
    assert sealed(keys[8:40], 0, v.intent.encode()) == v.intent_packet
    assert sealed(keys[40:], 1, v.message_deflated) == v.message_packet
    assert zlib.decompress(v.message_deflated, wbits=-15) == v.message.encode()


_IN_A_BROWSER = """async ({ v, ephemeral, seatKey, forged }) => {
  const { fromBase64, toHex } = await import("/relay/bytes.js");
  const { greet, proveSeat, tableOf } = await import("/relay/sealing.js");
  const { Stream } = await import("/relay/stream.js");
  const bytes = (hex) => Uint8Array.from(hex.match(/../g), (each) => parseInt(each, 16));
  const key = (jwk, ...uses) => crypto.subtle.importKey("jwk", jwk, "X25519", true, uses);
  const pair = {
    privateKey: await key(ephemeral, "deriveBits"),
    publicKey: await key({ ...ephemeral, d: undefined }),
  };
  const refuses = (promise) => promise.then(() => false, () => true);

  const { packet, accept } = await greet(v.code, bytes(v.inbox), pair, bytes(v.hello_nonce));
  const refused = await Promise.all(forged.map((each) => refuses(accept(bytes(each)))));
  const { club, channel } = await accept(bytes(v.welcome_packet));
  const { key: seat, signature } = await proveSeat(seatKey, channel);
  let stream;
  const sent = await new Promise((publish) => {
    stream = new Stream(channel, 0, publish);
    stream.send(JSON.parse(v.intent));
  });
  const [message] = await stream.receive(bytes(v.message_packet));
  refused.push(await refuses(stream.receive(bytes(v.message_packet))));
  return [refused, {
    table: await tableOf(v.code),
    hello_packet: toHex(packet),
    club_public: club,
    transcript: toHex(channel.transcript),
    seat_public: toHex(fromBase64(seat)),
    seat_signature: toHex(fromBase64(signature)),
    intent_packet: toHex(sent),
    message: JSON.stringify(message),
  }];
}"""


def jwk(curve, private, public):
    d, x = (urlsafe_b64encode(each).decode().rstrip("=") for each in (private, public))
    return {"kty": "OKP", "crv": curve, "d": d, "x": x}


async def test_the_page_makes_the_vectors_and_refuses_what_is_forged_or_repeated(tmp_path):
    def from_the_source(route):
        path = STATIC.parent / route.request.url.removeprefix("http://localhost/")
        return route.fulfill(path=path) if path.is_file() else route.fulfill(body="")

    given = {
        "v": WRITTEN,
        "ephemeral": jwk("X25519", v.page_ephemeral_private, OWN.public_key().public_bytes_raw()),
        "seatKey": jwk("Ed25519", v.seat_private, v.seat_public),
        "forged": [each.hex() for each in forged_welcomes()],
    }
    async with chromium(tmp_path) as browser:
        page = await browser.new_page()
        await page.route("**", from_the_source)
        await page.goto("http://localhost/")
        refused, made = await page.evaluate(_IN_A_BROWSER, given)
    assert refused == [True, True, True]
    assert made == {key: WRITTEN[key] for key in made}
