"""Joining a table: a seat to return to, a table open here or sat at before, or an invite."""

from functools import partial

from msgspec.structs import replace

from uno_protocol.invite import personal_token_in, read_invite, with_personal_token
from uno_protocol.link import link_of, page_url_in
from uno_protocol.problem import Problem
from uno_protocol.text import plain_name
from uno_tui.flows.connect import name_of, sit
from uno_tui.flows.plan import Plan
from uno_tui.flows.port import FrontEnd, Pick, choose, enter
from uno_tui.runtime.playing.session import join_table
from uno_tui.storage.known_tables import join_targets, past_tables
from uno_tui.storage.seats import JoinTarget
from uno_tui.text.dates import when
from uno_tui.text.language import _


async def join(front: FrontEnd, plan: Plan) -> None:
    """Ask which table. Only `--join` goes straight to a single seat that is waiting."""
    targets, past = join_targets(), past_tables()
    if not (targets or past):
        await _join_by_invite(front, plan)
    elif len(targets) == 1 and plan.mode != "home":
        await join_target(front, plan, targets[0][0])
    else:
        picks = [
            Pick(_label(name), partial(join_target, front, plan, target), _whereabouts(target))
            for target, name in targets
        ]
        picks += [
            Pick(
                _("As {name}, {when}", name=plain_name(each.name), when=when(each.left_at)),
                partial(sit_at, front, plan, each.target, each.name, any_name=False),
                _whereabouts(each.target),
            )
            for each in past
        ]
        picks.append(Pick(_("Another, by its invite"), partial(_join_by_invite, front, plan)))
        if go := await choose(front, _("Which table?"), picks):
            await go()


def _label(name: str | None) -> str:
    if name:
        return _("Your seat as {name}", name=plain_name(name))
    return _("A table that is open on this account")


def _whereabouts(target: JoinTarget) -> str:
    invite = read_invite(target.invite)
    return f"{invite.address} · {invite.code[:5]}…"


async def _join_by_invite(front: FrontEnd, plan: Plan) -> None:
    title = _("Join a table")
    text = _("Paste the invite, or the whole command, that the host sent you.")
    typed, failure = "", None
    while pasted := await enter(front, title, text, _read_pasted, failure, value=typed):
        target, token = pasted
        try:
            await join_target(front, replace(plan, personal_token=token), target)
            return
        except Problem as problem:
            typed = link_of(target.page_url, read_invite(target.invite)) or target.invite
            typed = with_personal_token(typed, token) if token else typed
            failure = problem


def _read_pasted(text: str) -> tuple[JoinTarget, str]:
    return JoinTarget(str(read_invite(text)), page_url=page_url_in(text)), personal_token_in(text)


async def join_target(front: FrontEnd, plan: Plan, target: JoinTarget) -> None:
    """Join under the player's name, in a seat of theirs at that table if one is free."""
    await sit_at(front, plan, target, name_of(front), any_name=not plan.named)


async def sit_at(
    front: FrontEnd, plan: Plan, target: JoinTarget, name: str, any_name: bool
) -> None:
    target = target.by(plan.network.broker, plan.network.ca_file)
    join = partial(join_table, target, name, any_name=any_name, watch=plan.watch, sees_hall=True)
    await sit(
        front,
        partial(
            join,
            heir=plan.heir,
            bind=plan.network.bind,
            open_doors=plan.open_doors,
            personal_token=plan.personal_token,
        ),
    )
