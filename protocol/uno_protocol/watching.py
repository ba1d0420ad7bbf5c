"""How a round of Flip is sent to a spectator, who must see no backs.

A player could otherwise join a second time, to watch, and read their own. Version 2 lets no view
in `table` lack its backs, so this one travels under a key of its own. To a client that does not
know the key, the round is still being dealt.
"""

from msgspec.structs import replace

from uno_protocol.deal import Promises
from uno_protocol.messages import Update
from uno_protocol.table import TableView
from uno_protocol.view import View


def as_watched(view: View) -> View:
    """A spectator's view without its backs. A player's is as it was."""
    return replace(view, backs=(), draw_back=None) if view.backs and view.seat is None else view


def set_view_aside(update: Update, host_promise: bytes) -> Update:
    """The update to send, in place of one that would show a spectator the backs."""
    table = update.table
    assert table.view is not None
    promises = Promises(host_promise, (None,) * len(table.seats))
    dealing = replace(table, stage="promise", promises=promises, view=None)
    return replace(update, table=dealing, watched=as_watched(table.view))


def table_to_show(update: Update) -> TableView:
    """An update's table, whole. Backs that a host sends a spectator all the same are left out."""
    table = update.table
    if update.watched:
        table = replace(table, stage="play", promises=None, view=update.watched)
    if table.view and table.view.seat is None:
        table = replace(table, view=as_watched(table.view))
    return table
