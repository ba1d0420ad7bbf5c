"""Which certificates are trusted, and what is said of the others. No relay here is a public one."""

import pytest
import truststore
from msgspec.structs import replace

from tools.harness.certificates import self_signed
from tools.harness.links import sentence, tried
from tools.harness.running import ON_LOOPBACK, new_table
from uno_protocol.address import read_broker
from uno_tui.net.broker import Broker
from uno_tui.runtime import relays
from uno_tui.runtime.joining import Credentials, brokers_at

pytestmark = pytest.mark.usefixtures("patient")


async def test_the_systems_trust_counts_unless_an_authority_is_named(
    processes, folder, far, monkeypatch
):
    address, certificate = self_signed(processes, folder)
    assert isinstance(Broker(address).tls_context(), truststore.SSLContext)
    assert "is not trusted" in await sentence(Broker(address))
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert await sentence(Broker(address)) is None
    assert "is not trusted" in await sentence(Broker(address, ca_file=far.broker.ca_file))


async def test_the_flag_counts_for_the_shipped_relay_and_so_does_the_system(
    processes, folder, far, monkeypatch
):
    address, certificate = self_signed(processes, folder)
    monkeypatch.setattr(relays, "SHIPPED", (address.url,))
    assert await sentence(*brokers_at([address], str(certificate), None)) is None
    assert await sentence(Credentials((), str(certificate)).known_as(address)) is None
    (with_a_clubs,) = brokers_at([address], far.broker.ca_file, None)
    assert "is not trusted" in await sentence(with_a_clubs)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert await sentence(with_a_clubs) is None


async def test_an_expired_certificate_has_its_own_sentence(processes, folder):
    address, certificate = self_signed(processes, folder, days=-1)
    said = await sentence(Broker(address, ca_file=str(certificate)))
    assert "has expired" in said and "--ca-file" not in said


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
