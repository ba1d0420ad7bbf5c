"""Which certificates are trusted, and what is said of the others. No relay here is a public one."""

import pytest
from msgspec.structs import replace

from tools.harness.certificates import self_signed
from tools.harness.links import tried
from tools.harness.running import ON_LOOPBACK, new_table
from uno_protocol.address import read_broker
from uno_tui.net.broker import Broker
from uno_tui.runtime import relays

pytestmark = pytest.mark.usefixtures("patient")


async def test_a_serial_number_of_0_is_pinned_without_a_warning(processes, folder, recwarn):
    address, certificate = self_signed(processes, folder, serial=0)
    link = await tried(Broker(address, ca_file=str(certificate)))
    assert link.trouble is None and link.address.pin
    assert [each for each in recwarn if "serial" in str(each.message)] == []


async def test_the_shipped_relay_serves_without_tls_while_its_certificate_has_expired(
    processes, folder, plain, running, monkeypatch
):
    expired = self_signed(processes, folder, days=-1).address
    shipped = list(map(read_broker, relays.SHIPPED))
    assert [each.tls for each in shipped] == [True, True, False] and shipped[-1].port == 1883
    stand_ins = tuple((expired if each.tls else plain.address).url for each in shipped)
    monkeypatch.setattr(relays, "SHIPPED", stand_ins)
    hosted = await running.host(new_table(network=replace(ON_LOOPBACK, relays=stand_ins)))
    assert (await running.join(hosted, "Ann")).broker == plain.address
