"""Opening a table, new or from what was saved."""

from collections.abc import Callable

from msgspec import msgpack

from uno_protocol.keys import Entropy
from uno_tui.host import match, seating
from uno_tui.host.ledger import Ledger, Terms
from uno_tui.host.table import Table


def open_table(
    terms: Terms,
    saved: tuple[bytes, list[bytes]] | None,
    entropy: Entropy,
    calendar: Callable[[], float],
    now: float,
) -> Table:
    if saved is None:
        table = Table(terms, Ledger(terms.preset, terms.rules), [], entropy, calendar, now)
        seating.start_afresh(table)
    else:
        table = Table(
            terms, msgpack.decode(saved[0], type=Ledger), saved[1], entropy, calendar, now
        )
        match.restore(table)
        if (
            terms.mode == "standing"
            and table.ledger.stage == "lobby"
            and not any(each.key for each in table.members)
        ):
            seating.start_afresh(table)
    return table
