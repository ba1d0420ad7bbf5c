"""Telling a host when its brokers go and come back, once each time."""

from collections.abc import Iterator

from uno_protocol.problem import Problem
from uno_tui.net.mqtt import MqttLink
from uno_tui.runtime.hosting.host_network import HostNetwork, relay_down
from uno_tui.runtime.relays import is_shipped


class Outages:
    """The links of a host that have been reported as down."""

    def __init__(self, network: HostNetwork) -> None:
        self._network = network
        self._down: set[MqttLink] = set()
        self._relays_were_down = False

    def news(self) -> Iterator[Problem]:
        """What has changed since the last call."""
        network = self._network
        all_down = network.relay_trouble
        if all_down and not self._relays_were_down:
            self._down.update(network.relays[:1])
            is_down = all_down.code == "relay_down"
            yield Problem("waiting_for_relay", **all_down.fields) if is_down else all_down
        self._relays_were_down = all_down is not None
        for link in (network.link, *network.relays):
            if link.trouble is None and link in self._down:
                self._down.remove(link)
                yield Problem("broker_back", address=link.address)
            elif (
                link.trouble and link not in self._down and link.trouble.code != "still_connecting"
            ):
                if link is network.link:
                    self._down.add(link)
                    yield Problem("waiting_for_broker", address=link.address)
                # Networks often block one of the shipped relay's two ports, which is no news.
                elif not (all_down or is_shipped(link.address)):
                    self._down.add(link)
                    yield relay_down(link.address, link.trouble, "spare_down")
