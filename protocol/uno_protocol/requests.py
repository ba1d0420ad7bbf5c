"""What a guest can ask of the table, and why the table may refuse."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from uno_protocol.moves import Foul, Move
from uno_protocol.rules import Clash, Rules
from uno_protocol.table import Dare, Level, Preset, Reaction, TableId, Timing
from uno_protocol.tournament import Terms


class _Request(Struct, frozen=True, tag_field="is"):
    pass


class MakeMove(_Request, frozen=True, tag="move"):
    """Make a move. It names the decision that it answers, so a late one is refused as stale."""

    decision: int
    move: Move


class Say(_Request, frozen=True, tag="say"):
    """Add a line to the chat."""

    text: str


class Ready(_Request, frozen=True, tag="ready"):
    """Say that the scores of this round have been read."""

    round: int


class TakeBack(_Request, frozen=True, tag="take_back"):
    """Take one's seat back from the bot that stands in."""


class WantSeat(_Request, frozen=True, tag="want_seat"):
    """Choose to play, or to watch, from the next match on."""

    wanted: bool


class PickDare(_Request, frozen=True, tag="pick_dare"):
    """Choose the loser's dare, as a winner."""

    dare: Dare


class React(_Request, frozen=True, tag="react"):
    """Show a reaction at one's seat."""

    reaction: Reaction


class Nudge(_Request, frozen=True, tag="nudge"):
    """Ring for a player whom the table is waiting for."""

    person: int


class TakeHint(_Request, frozen=True, tag="take_hint"):
    """Have the match marked as not rated. The guest then works the hint out by itself."""


class AskForSeat(_Request, frozen=True, tag="ask_for_seat"):
    """A spectator asks the owner for a seat of this match, as one who has lost their key would."""


class Rename(_Request, frozen=True, tag="rename"):
    """Go by another name. The place stays with the key, and a name that is taken gets a number."""

    name: str


class HandOver(_Request, frozen=True, tag="hand_over"):
    """The host's own screen offers the table to a player, or with None takes the offer back."""

    person: int | None


class AnswerOffer(_Request, frozen=True, tag="answer_offer"):
    """Decline the table, or accept it. Accept only once the standby table is listening."""

    accepts: bool


class UnknownRequest(_Request, frozen=True, tag="unknown"):
    """What a request from a later version is read as. It is always refused."""


class OwnersRequest(_Request, frozen=True):
    """A request that only the table's owner may make."""


class AddBot(OwnersRequest, frozen=True, tag="add_bot"):
    """Seat a bot, in the lobby."""

    level: Level


class Remove(OwnersRequest, frozen=True, tag="remove"):
    """Remove a bot from the lobby, or a person from the table until they are let back."""

    person: int


class LetBack(OwnersRequest, frozen=True, tag="let_back"):
    """Undo the removal of a person. They can join again, even if the table is closed."""

    person: int


class HandToBot(OwnersRequest, frozen=True, tag="hand_to_bot"):
    """Let a bot play a person's seat until they take it back."""

    person: int


class GiveSeat(OwnersRequest, frozen=True, tag="give_seat"):
    """Give the seat of `person`, a bot or a player who is away, to the spectator `to`."""

    person: int
    to: int


class MakeOwner(OwnersRequest, frozen=True, tag="make_owner"):
    """Make someone else the owner."""

    person: int


class SetTiming(OwnersRequest, frozen=True, tag="set_timing"):
    """Change the turn time and the bots' pace, at any stage."""

    timing: Timing


class SetLastRound(OwnersRequest, frozen=True, tag="set_last_round"):
    """End the match with this round, or take that back."""

    last: bool


class SetRules(OwnersRequest, frozen=True, tag="set_rules"):
    """Change the rules, in the lobby."""

    preset: Preset
    rules: Rules


class SwapSeats(OwnersRequest, frozen=True, tag="swap_seats"):
    """Have two players change places, in the lobby. The order of seats decides the teams."""

    person: int
    other: int


class ShuffleSeats(OwnersRequest, frozen=True, tag="shuffle_seats"):
    """Put the seats in a random order, in the lobby."""


class SetClosed(OwnersRequest, frozen=True, tag="set_closed"):
    """Close the table to newcomers, or open it again."""

    closed: bool


class AllowHints(OwnersRequest, frozen=True, tag="allow_hints"):
    """Allow hints among people, or take that back."""

    allowed: bool


class Start(OwnersRequest, frozen=True, tag="start"):
    """Start the first match, or a rematch."""


class ToLobby(OwnersRequest, frozen=True, tag="to_lobby"):
    """Go back to the lobby. A match in progress is given up for it."""


class OperatorsRequest(_Request, frozen=True):
    """A request that only a club's operator may make, about the member who has this id."""

    member: int


class RemoveMember(OperatorsRequest, frozen=True, tag="remove_member"):
    """Shut a member out of the club, on all their devices."""


class ReadmitMember(OperatorsRequest, frozen=True, tag="readmit_member"):
    """Undo the removal of a member."""


class ReplaceLink(OperatorsRequest, frozen=True, tag="replace_link"):
    """Void a member's personal tokens and later devices: one's own, or one's who is then let back.

    In either case, nobody who had the link is still connected as that member.
    """


class JoinMembers(OperatorsRequest, frozen=True, tag="join_members"):
    """Make two members one, who has the name of `into`, and the devices and results of both."""

    into: int


class SetOperator(OperatorsRequest, frozen=True, tag="set_operator"):
    """Make a member an operator, or an ordinary member again."""

    operator: bool


class OpenTable(_Request, frozen=True, tag="open_table"):
    """In the hall: open a table, and own it. If this is granted, the call to it is the answer."""

    preset: Preset
    rules: Rules


class CloseTable(_Request, frozen=True, tag="close_table"):
    """In the hall, as an operator: end a table, and send those at it to the hall."""

    table: TableId


class Browse(_Request, frozen=True, tag="browse"):
    """In the hall: turn to these pages of its two lists."""

    table_page: Annotated[int, Meta(ge=0)] = 0
    people_page: Annotated[int, Meta(ge=0)] = 0


class TournamentRequest(_Request, frozen=True):
    """A request about a club's tournament, which only the hall grants."""


class OpenTournament(TournamentRequest, frozen=True, tag="open_tournament"):
    """Open the sign-up for a tournament, and be its organiser and first entrant."""

    terms: Terms


class SignUp(TournamentRequest, frozen=True, tag="sign_up"):
    """Play from the next heat on, or withdraw."""

    wanted: bool


class BeginTournament(TournamentRequest, frozen=True, tag="begin_tournament"):
    """Seat the first heat. Bots make the entrants up to three."""


class CancelTournament(TournamentRequest, frozen=True, tag="cancel_tournament"):
    """End the tournament and its matches, with no winner."""


Request = (
    MakeMove
    | Say
    | Ready
    | TakeBack
    | WantSeat
    | PickDare
    | AskForSeat
    | Rename
    | UnknownRequest
    | GiveSeat
    | React
    | HandOver
    | AnswerOffer
    | Nudge
    | TakeHint
    | AllowHints
    | MakeOwner
    | SetTiming
    | SetLastRound
    | AddBot
    | Remove
    | LetBack
    | HandToBot
    | SetRules
    | SwapSeats
    | ShuffleSeats
    | SetClosed
    | Start
    | ToLobby
    | RemoveMember
    | ReadmitMember
    | ReplaceLink
    | JoinMembers
    | SetOperator
    | OpenTable
    | CloseTable
    | Browse
    | OpenTournament
    | SignUp
    | BeginTournament
    | CancelTournament
)

Refusal = Literal[
    Foul,
    Clash,
    "stale",
    "not_seated",
    "not_owner",
    "not_winner",
    "not_now",
    "no_such_person",
    "seats_full",
    "spectators_full",
    "empty_line",
    "line_too_long",
    "chat_too_fast",
    "unknown_request",
    "is_the_host",
    "too_often",
    "not_the_host",
    "cannot_host",
    "name_refused",
    "name_taken",
    "not_operator",
    "no_such_member",
    "member_in_match",
    "host_joins_own",
    "too_many_tables",
    "too_many_own",
    "table_gone",
    "tournament_is_on",
    "no_tournament",
    "not_organiser",
    "tournament_full",
    "too_late_to_enter",
    "tournament_table",
    "no_hints",
]
