"""Trying one link to a broker."""

from dataclasses import replace

from uno_tui.net.mqtt import MqttLink
from uno_tui.text.problems import explain


async def tried(broker, **options):
    """The link after its first try, closed again."""
    link = MqttLink(broker, **options)
    await link.open("uno/1/table/host", lambda packet: None, lambda: None)
    await link.close()
    return link


async def sentence(broker, **options):
    """What a player is told about a broker, or None if it works."""
    trouble = (await tried(broker, **options)).trouble
    return trouble and explain(trouble)


def at(broker, **changes):
    return replace(broker, address=broker.address._replace(**changes))
