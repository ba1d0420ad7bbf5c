"""What moves on a screen when something happens in a round, live or in a replay."""

from collections.abc import Sequence

from uno_protocol import events
from uno_protocol.table import Notice, Said
from uno_tui.controller.board import faces
from uno_tui.controller.context import Context
from uno_tui.controller.effects import CardsDrawn, CardsPlayed, Moment, MomentKind
from uno_tui.text import cards as words
from uno_tui.text.language import _
from uno_tui.text.lines import text_of
from uno_tui.text.log import log_line


def animate(
    context: Context, event: events.Event | Said | Notice, names: Sequence[str], turn: int | None
) -> None:
    def moment(kind: MomentKind, seat: int) -> None:
        context.animate(Moment(kind, seat, text_of(log_line(event, names))))

    match event:
        case events.Played(seat, cards):
            context.animate(CardsPlayed(seat, faces(cards)))
        case events.Drew(seat, count):
            context.animate(CardsDrawn(seat, count))
        case events.CalledUno(seat):
            moment("uno", seat)
        case events.MissedUno(seat):
            moment("catch", seat)
        case events.Flipped(seat, side):
            context.animate(Moment("flip", seat, _("Flip: the {side}", side=words.side_name(side))))
        case events.Rotated():
            moment("swap", turn or 0)
        case events.HandsMoved():
            moment("swap", event.seat)
        case events.KnockedOut(seat):
            moment("knock_out", seat)
        case events.Challenged(seat):
            moment("challenge", seat)
