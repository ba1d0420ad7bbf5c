"""What a table with no screen prints, as text or as JSON lines."""

from datetime import datetime
from typing import get_args

from uno_protocol.address import Address
from uno_protocol.club_queries import Scoreboard
from uno_protocol.record import MatchRecord
from uno_protocol.table import Notice, Reaction
from uno_tui.cli.output import complain, say, say_json
from uno_tui.host.saved_table import FIRST_TABLE
from uno_tui.runtime.hosting.place import Place
from uno_tui.text.language import _, listed
from uno_tui.text.lines import text_of
from uno_tui.text.log import log_line
from uno_tui.text.one_link import link_caption, what_a_phone_needs
from uno_tui.text.problems import explain
from uno_tui.text.reach import (
    connected_through,
    door_limit,
    link_limit,
    login_warning,
    who_can_join,
)
from uno_tui.text.share import outcome
from uno_tui.text.tournament import result_lines
from uno_tui.text.web import http_warning


def report_open(hosted: Place, as_json: bool) -> None:
    invite, door = hosted.invite, hosted.ssh
    assert invite is not None
    if as_json:
        say_json(
            "open",
            invite=str(invite),
            club=hosted.club.proof.name if hosted.club else None,
            ssh=door.command if door else None,
            ssh_fingerprint=door.fingerprint if door else None,
            web=hosted.web.link if hosted.web else None,
            link=hosted.link or None,
        )
    else:
        if hosted.club:
            say(_("The club {name} is open. Friends join with:", name=hosted.club.proof.name))
        else:
            say(_("The table is open. Friends join with:"))
        say(f"uno-tui --join {invite}")
        say(who_can_join(invite))
        if hosted.link:
            say(f"{link_caption()}\n{hosted.link}")
        elif hosted.network and hosted.network.outlasts_host and not hosted.web:
            say(what_a_phone_needs(invite))
        if door:
            say(_("Or, with nothing installed:") + f"\n{door.command}")
            say(_("Host key: {fingerprint}", fingerprint=door.fingerprint))
            _warn(door_limit(door.host_name, invite))
        if hosted.web:
            say(_("Or in a browser:") + f"\n{hosted.web.link}")
            _warn(http_warning(hosted.web.link))
            _warn(link_limit(hosted.web.link, invite))
        _warn(login_warning())
    codes = [problem.code for problem in hosted.store.warnings]
    for problem in hosted.store.warnings:
        # An account's first club cannot be a mistake, so it is news and no complaint.
        if problem.code != "new_club" or "other_clubs" in codes:
            complain(problem)
        elif not as_json:
            say(explain(problem))


def _warn(warning: str | None) -> None:
    if warning:
        say(warning)


def report_notice(notice: Notice, table: int) -> None:
    """Log who comes and goes. Reactions are for the table."""
    if notice.news not in (*get_args(Reaction), "nudged"):
        _log(text_of(log_line(notice, ())), table)


def _log(text: str, table: object = None) -> None:
    """A line about any of a club's tables but the first names it."""
    where = "" if table in (None, FIRST_TABLE) else f"[{table}] "
    say(f"{datetime.now():%Y-%m-%d %H:%M:%S}  {where}{text}")


def report_move(invite: str, as_json: bool) -> None:
    if as_json:
        say_json("moved", invite=invite)
    else:
        _log(_("The match goes on at another host: {invite}", invite=invite))


def report_broker(address: Address) -> None:
    say(connected_through(address))


def _scores(record: MatchRecord, round: int) -> dict[str, int]:
    return dict(zip(record.names, record.rounds[round - 1].scores, strict=True))


def report_round(record: MatchRecord, round: int, as_json: bool, **more: object) -> None:
    scores = _scores(record, round)
    if as_json:
        say_json("round", scores=scores, **more)
    elif record.rules.scoring != "none":
        figures = listed(f"{name} {score}" for name, score in scores.items())
        _log(_("Round {round}: {scores}", round=round, scores=figures), more.get("table"))


def report_match(played: MatchRecord, as_json: bool, **more: object) -> None:
    if as_json:
        winners = [played.names[seat] for seat in played.winners]
        say_json("match", scores=_scores(played, len(played.rounds)), winners=winners, **more)
    else:
        _log(outcome(played), more.get("table"))
        if more.get("record"):
            say(_("Replay: {path}", path=more["record"]))


def report_tournament(result: Scoreboard, as_json: bool) -> None:
    if as_json:
        rows = [{"name": r.name, "points": r.points, "matches": r.matches} for r in result.rows]
        say_json("tournament", standings=rows)
    else:
        _log("\n".join(result_lines(result)))
