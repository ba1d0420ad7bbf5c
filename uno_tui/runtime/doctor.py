"""Asking an invite's broker, and the host behind it, how they are. Nobody sits down."""

import asyncio
import os
import time
from contextlib import suppress
from typing import NamedTuple

from uno_protocol import topics
from uno_protocol.handshake import WELCOME
from uno_protocol.invite import table_of
from uno_protocol.page_channel import PAGE_VERSION, PageHandshake
from uno_protocol.problem import Problem
from uno_protocol.referral import REFERRAL
from uno_protocol.takeover import Warrant
from uno_protocol.wire import Unreadable
from uno_tui.client.connection import LONGEST_HELLO_S, HostConnection
from uno_tui.net.broker import Broker
from uno_tui.net.mqtt import MqttLink
from uno_tui.runtime.playing.guest import welcome_wait_s


class Examination(NamedTuple):
    """How far a guest would get through one broker."""

    broker: Broker
    trouble: Problem | None
    """The first thing that went wrong."""
    key_is_pinned: bool = False
    broker_s: float | None = None
    host_s: float | None = None
    """The round trips to the broker and to the host."""
    warrant: Warrant | None = None
    """That of an heir who has answered for a silent host."""


async def examine(broker: Broker, code: str) -> Examination:
    """As a guest would, it goes on to an heir to whom the invite leads."""
    found = await _examine_at(broker, code)
    if found.warrant:
        return (await _examine_at(broker, found.warrant.heir))._replace(warrant=found.warrant)
    return found


async def _examine_at(broker: Broker, code: str) -> Examination:
    loop, name = asyncio.get_running_loop(), table_of(code)
    link, connection = MqttLink(broker), HostConnection(code, os.urandom, loop.time())
    packets: asyncio.Queue[bytes] = asyncio.Queue()
    try:
        await link.open(topics.to_guest(name, connection.inbox), packets.put_nowait, lambda: None)
        if link.trouble:
            return Examination(broker, link.trouble)
        pinned = broker.address.pin is not None and broker.address.pin == link.address.pin
        so_far = Examination(broker, None, pinned, link.round_trip_s)
        try:
            async with asyncio.timeout(welcome_wait_s([link])):
                while connection.channel is None:
                    for hello in connection.flush(loop.time()):
                        link.send(topics.to_host(name), hello)
                    with suppress(TimeoutError, Unreadable):
                        async with asyncio.timeout_at(connection.wake_at()):
                            packet = await packets.get()
                        if packet[:1] in (bytes([WELCOME]), bytes([REFERRAL])):
                            connection.receive(packet, loop.time(), 0)
        except TimeoutError:
            valid = (each for each in connection.referrals.values() if time.time() < each.expires)
            return so_far._replace(trouble=Problem("no_such_table"), warrant=next(valid, None))
        except Problem as problem:
            return so_far._replace(trouble=problem)
        return so_far._replace(host_s=connection.round_trip.seconds)
    finally:
        await link.close()


async def page_trouble(broker: Broker, code: str) -> Problem | None:
    """What would stop the static page. A browser takes no pin, and no authority of ours."""
    name, inbox = table_of(code), os.urandom(8)
    link = MqttLink(Broker(broker.address._replace(pin=None), broker.password))
    packets: asyncio.Queue[bytes] = asyncio.Queue()
    handshakes: list[PageHandshake] = []
    try:
        await link.open(topics.to_guest(name, inbox), packets.put_nowait, lambda: None)
        if link.trouble:
            is_private = link.trouble.code == "untrusted_certificate"
            return Problem("not_public", address=link.address) if is_private else link.trouble
        async with asyncio.timeout(welcome_wait_s([link])):
            while True:
                handshakes.append(PageHandshake(code, inbox, os.urandom))
                link.send(topics.to_host(name), handshakes[-1].packet)
                with suppress(TimeoutError):
                    async with asyncio.timeout(LONGEST_HELLO_S):
                        version = await _version_in_a_welcome(packets, handshakes)
                    is_newer = version > PAGE_VERSION
                    other = Problem("host_is_newer" if is_newer else "host_is_older")
                    return None if version == PAGE_VERSION else other
    except TimeoutError:
        return Problem("host_is_older")  # It has just answered a terminal.
    finally:
        await link.close()


async def _version_in_a_welcome(
    packets: asyncio.Queue[bytes], handshakes: list[PageHandshake]
) -> int:
    while True:
        packet = await packets.get()
        for handshake in handshakes:
            with suppress(Unreadable):
                return handshake.accept(packet)[0].version
