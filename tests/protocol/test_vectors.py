"""The test vectors hold for the code, and for the formulas as protocol/README.md gives them."""

import json
from hashlib import sha256, shake_256
from pathlib import Path
from types import SimpleNamespace

import msgpack
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from uno_protocol import deal, handshake
from uno_protocol.cards import Card, Colour
from uno_protocol.invite import code_of, read_invite
from uno_protocol.keys import public_key
from uno_protocol.messages import Ask, Beat, Join
from uno_protocol.moves import Play
from uno_protocol.requests import MakeMove
from uno_protocol.rules import Rules
from uno_tui import engine

TEXT = ("invite", "code", "table", "shuffle_0", "hands", "opening_card")
WRITTEN = json.loads((Path(__file__).parents[2] / "protocol/vectors.json").read_text())
v = SimpleNamespace(
    **{key: value if key in TEXT else bytes.fromhex(value) for key, value in WRITTEN.items()}
)


def giving(*values):
    rest = iter(values)
    return lambda size: next(rest)


def test_the_code_makes_the_vectors():
    assert (code_of(public_key(v.host_private)), read_invite(v.invite).table) == (v.code, v.table)
    guest = handshake.GuestHandshake(
        v.code, v.inbox, giving(v.guest_ephemeral_private, v.hello_nonce)
    )
    greetings = handshake.Greetings(v.code, giving(v.welcome_nonce))
    hello = greetings.open(guest.packet, handshake.Hello)
    welcome, hosts = handshake.answer(hello, v.host_private, giving(v.host_ephemeral_private))
    assert (guest.packet, greetings.seal(handshake.WELCOME, welcome)) == (
        v.hello_packet,
        v.welcome_packet,
    )
    guests = guest.accept(v.welcome_packet)
    join = Join(public_key(v.seat_private), handshake.prove_seat(guests, v.seat_private), "Ana", 0)
    ask = Ask(1, MakeMove(7, Play((Card.W4,), Colour.GREEN, uno=True)))
    assert [guests.seal(join), guests.seal(ask), hosts.seal(Beat())] == [
        v.join_packet,
        v.ask_packet,
        v.beat_packet,
    ]

    assert deal.promise(v.match, 1, deal.HOST, v.host_secret) == v.host_promise
    assert deal.seed_of(v.host_secret, [v.seat_0_secret, None]) == v.seed
    state, _events = engine.deal(Rules(), (0, 0), 1, v.seed)
    assert ([" ".join(hand) for hand in state.hands], state.discards[0]) == (
        v.hands,
        v.opening_card,
    )


def test_the_specification_reads_the_handshake():
    host = Ed25519PrivateKey.from_private_bytes(v.host_private).public_key()
    bits = f"{int.from_bytes(sha256(b'uno invite' + host.public_bytes_raw()).digest()):0256b}"
    digits, check = [int(bits[at : at + 5], 2) for at in range(0, 95, 5)], 0
    for digit in digits:
        check = (check ^ digit) << 1
        check ^= 37 if check >= 32 else 0
    assert (
        "".join("0123456789ABCDEFGHJKMNPQRSTVWXYZ"[digit] for digit in [*digits, check]) == v.code
    )
    assert sha256(b"uno table" + v.code.encode()).hexdigest()[:16] == v.table

    greeting = ChaCha20Poly1305(HKDF(SHA256(), 32, None, b"uno greeting").derive(v.code.encode()))
    hello, welcome = (
        msgpack.unpackb(greeting.decrypt(packet[1:13], packet[13:], bytes([kind])))
        for kind, packet in ((1, v.hello_packet), (2, v.welcome_packet))
    )
    said = hello["inbox"] + hello["ephemeral"] + welcome["key"] + welcome["ephemeral"]
    assert (
        sha256(b"uno handshake" + bytes([hello["version"], welcome["version"]]) + said).digest()
        == v.transcript
    )
    host.verify(welcome["signature"], b"uno host" + v.transcript)

    ours, theirs = map(
        X25519PrivateKey.from_private_bytes, (v.guest_ephemeral_private, v.host_ephemeral_private)
    )
    keys = HKDF(SHA256(), 72, None, b"uno channel" + v.transcript).derive(
        ours.exchange(theirs.public_key())
    )

    def opened(packet, key, counter):
        header = b"\3" + keys[:8] + counter.to_bytes(8)
        padded = ChaCha20Poly1305(key).decrypt(counter.to_bytes(12), packet[17:], header)
        assert packet.startswith(header) and len(padded) == 256
        return msgpack.unpackb(padded[2 : 2 + int.from_bytes(padded[:2])])

    seat = Ed25519PrivateKey.from_private_bytes(v.seat_private)
    signed = {
        "key": seat.public_key().public_bytes_raw(),
        "signature": seat.sign(b"uno seat" + v.transcript),
    }
    play = {"is": "play", "cards": ["W+4"], "colour": "G", "uno": True}
    assert (
        opened(v.join_packet, keys[8:40], 1) == {"is": "join", "name": "Ana", "heard": 0} | signed
    )
    assert opened(v.ask_packet, keys[8:40], 2) == {
        "is": "ask",
        "number": 1,
        "request": {"is": "move", "decision": 7, "move": play},
    }
    assert opened(v.beat_packet, keys[40:], 1) == {"is": "beat"}


def test_the_specification_makes_the_deal():
    place = b"uno promise" + v.match + (1).to_bytes(4)
    assert sha256(place + b"\xff" + v.host_secret).digest() == v.host_promise
    assert sha256(place + b"\0" + v.seat_0_secret).digest() == v.seat_0_promise
    assert sha256(b"uno seed" + v.host_secret + b"\1" + v.seat_0_secret + b"\0").digest() == v.seed
    faces = ["0", *(face for face in [*"123456789SR", "+2"] for _ in range(2))]
    deck = [colour + face for colour in "RYGB" for face in faces] + ["W"] * 4 + ["W+4"] * 4
    stream = shake_256(v.seed + bytes(4)).digest(8 * 108)
    for i in range(108):
        j = int.from_bytes(stream[8 * i : 8 * i + 8]) % (i + 1)
        deck[i], deck[j] = deck[j], deck[i]
    assert deck == v.shuffle_0.split()
    assert deck[14] == v.opening_card == "G+2"  # so the first player draws the next two
    hands = [deck[:7] + deck[15:17], deck[7:14]]
    assert list(map(sorted, hands)) == [sorted(hand.split()) for hand in v.hands]
