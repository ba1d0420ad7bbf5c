"""Which of a display's moves and actions are offered in lines, and which of those by number."""

from uno_tui.controller.display import Action, ActionId, Display, MoveChoice
from uno_tui.dialogs.questions import is_in_progress

_BY_POINTING = (ActionId.PLAY, ActionId.PICK, ActionId.CANCEL)
_RACES = (ActionId.UNO, ActionId.CATCH)


def turn_moves(display: Display) -> list[MoveChoice]:
    """The moves that have numbers. Those that come and go in a race have none, nor has any out
    of turn: a number must mean what it meant when it was heard."""
    return [move for move in display.moves if display.needs_player and move.id not in _RACES]


def actions(display: Display) -> list[Action]:
    """All that makes sense with no cursor and no clipboard."""
    copying = [each.action for each in display.lobby.invitations] if display.lobby else []
    return [
        action
        for action in display.actions
        if action.group != "cursor" and action.id not in (*_BY_POINTING, *copying)
    ]


def named(display: Display) -> list[Action]:
    """Those that their name alone asks for. A hint unrates the match, so it takes its key."""
    return [action for action in actions(display) if action.id is not ActionId.HINT]


def ways_on(display: Display) -> list[Action]:
    """The actions that have numbers: those, outside a round, for which the table waits.

    A lobby that is short of players, or starts by itself, does not ask its owner to start.
    """
    awaits_start = display.lobby and display.lobby.awaits_start
    is_asked = display.hall or display.replay or display.scores or awaits_start
    return [each for each in actions(display) if each.urgent] if is_asked else []


def lettered(display: Display) -> list[Action]:
    """The other actions that are worth saying unasked."""
    main = [each for each in actions(display) if each.group == "main"]
    if display.replay or not display.board:
        return [each for each in main if not each.urgent and each.id is not ActionId.TALK]
    # A draw is in the numbered list, and UNO goes with the card unless that is too late.
    is_late = any(move.id == ActionId.UNO for move in display.moves)
    covered = (ActionId.DRAW,) if is_late else (ActionId.DRAW, ActionId.UNO)
    return [each for each in main if each.urgent and each.id not in covered]


def is_asking(display: Display) -> bool:
    """Whether a number would be taken now."""
    if is_in_progress(display.question):
        return False
    can_take_over = any(each.id is ActionId.TAKE_OVER for each in display.actions)
    return bool(display.question or turn_moves(display) or ways_on(display) or can_take_over)
