"""One member on several devices, through every door, and after the invite has been replaced."""

import json
import logging
import os
import shutil
from pathlib import Path

import asyncssh
import pytest
from msgspec import DecodeError, convert

from tools.harness.clubs import QUICK, account, arrive, asked_for, play_a_match, standings
from tools.harness.hall import ClubRoom
from tools.harness.running import new_table, until
from tools.harness.web import BarePage
from uno_protocol.club_queries import PersonalWays
from uno_protocol.hall import HALL
from uno_protocol.invite import code_of, personal_token_in, read_invite, with_personal_token
from uno_protocol.keys import public_key
from uno_protocol.personal import prove_personal
from uno_protocol.problem import Problem
from uno_protocol.requests import Remove, RemoveMember, ReplaceLink, Start
from uno_protocol.takeover import Standby
from uno_tui.cli.doors import open_doors
from uno_tui.cli.flags import parse
from uno_tui.cli.plan import plan_of
from uno_tui.client.identity import Identity
from uno_tui.club.devices import Devices
from uno_tui.club.tokens import Tokens
from uno_tui.controller.binding import Binding
from uno_tui.controller.display import ActionId
from uno_tui.controller.intents import Do
from uno_tui.controller.profile import Medium, Profile
from uno_tui.dialogs.answers import Answer
from uno_tui.runtime.hosting.clubs import own_clubs
from uno_tui.runtime.hosting.place import open_place
from uno_tui.storage.folders import data_folder
from uno_tui.storage.seats import memberships
from uno_tui.storage.settings import Settings

DOORS = ["--web", 0, "--ssh", 0]


async def open_club(running, *flags):
    place = await open_place(asked_for("--headless", "--club", "Friday", *flags), open_doors)
    running.push_async_callback(place.close, "broken_off")
    return place


async def replace_invite(running, place):
    await place.close("for_good")
    return await open_club(running, "--new-invite")


async def from_the_menu(session):
    """A terminal's personal link and commands."""
    binding = Binding(session, Profile(Settings(language="en"), Medium.TERMINAL))
    binding.start(lambda: None)
    binding.send(Do(ActionId.MENU))
    binding.send(Answer(binding.display().question.id, "devices"))
    options = await until(lambda: binding.display().question.options)
    binding.stop()
    return {each.id: each.copies for each in options}


async def from_a_pages_menu(page):
    await page.send(**{"is": "do"}, action="menu")
    await page.until(lambda: page.display.get("question"))
    await page.answer("devices")
    await page.until(lambda: page.display["question"]["text"].startswith("Only for you"))
    return {each["id"]: each["copies"] for each in page.display["question"]["options"]}


async def run_join(running, place, command, name="Laptop"):
    """On a device with no files of the member's."""
    plan, _ = plan_of(parse(command.split()[1:]), Settings(), None)
    assert read_invite(command) == place.invite
    return await arrive(running, place, name, personal_token=plan.personal_token)


async def name_on(page):
    people = (await page.until(lambda: page.display.get("lobby")))["people"]
    return next(each["name"] for each in people if "you" in each["notes"])


def log_in(command, key=None):
    *_, port, destination = command.split()
    options = {
        "known_hosts": None,
        "agent_path": None,
        "config": None,
        "client_keys": key and [key],
    }
    user = destination.partition("@")[0]
    return asyncssh.connect("127.0.0.1", int(port), username=user, password="", **options)


async def plain_mode(link):
    """All that it says to one who types nothing."""
    return (await link.run("plain", stdin=asyncssh.DEVNULL, stderr=asyncssh.STDOUT)).stdout


async def by_ssh(command, key=None):
    async with log_in(command, key) as link:
        return await plain_mode(link)


def names(place):
    return [member.name for member in place.club.members.present]


async def test_a_terminals_member_is_the_same_in_a_browser_and_in_another_terminal(running, caplog):
    caplog.set_level(logging.DEBUG, "uno_tui")
    place = await open_club(running, "--web", 0, *QUICK)
    ann, bob = [await arrive(running, place, name) for name in ("Ann", "Bob")]
    await play_a_match(place, [ann, bob])
    ways = await from_the_menu(ann)
    assert list(ways) == ["web", "join"] and ways["web"] != (await from_the_menu(bob))["web"]

    page = await BarePage.open(ways["web"])
    await page.until(lambda: page.display.get("stage") not in (None, "connecting"))
    assert (await until(lambda: ann.guest.client.farewell)).code == "replaced"
    laptop = await run_join(running, place, ways["join"])
    await page.until(lambda: "another terminal or device" in page.heard[-1] if page.heard else None)
    await play_a_match(place, [laptop, bob])
    await until(lambda: standings(place.club) == {"Ann": 2, "Bob": 2})

    for each in (laptop, bob):
        await each.end()
    await place.close("for_good")
    place = await open_club(running)
    assert (await arrive(running, place, "Laptop")).guest.table.me.name == "Ann"
    assert names(place) == ["Ann", "Bob"]
    token = personal_token_in(ways["join"])
    files = [path for path in Path(os.environ["HOME"]).rglob("*") if path.is_file()]
    assert token not in caplog.text + str(laptop.invite)
    assert not any(token.encode() in path.read_bytes() for path in files)


async def test_a_pages_member_is_the_same_in_a_terminal_and_the_next_week(running):
    place = await open_club(running, "--web", 0)
    page = await BarePage.sit(place.web.link, "Ann")
    assert "your way back to the club" in page.display["lobby"]["invitations"][-1]["caption"]
    assert place.invite.code[:5] not in "".join(page.heard)
    ways = await from_a_pages_menu(page)
    assert (await run_join(running, place, ways["join"])).guest.table.me.name == "Ann"
    asleep = await BarePage.open(place.web.link, seat=page.token, unasked=True)
    assert "another tab or device" in (await asleep.ending())[0]

    await place.close("for_good")
    place = await open_club(running)
    assert await name_on(await BarePage.open(place.web.link, seat=page.token)) == "Ann"
    assert names(place) == ["Ann"]


async def test_a_terminal_that_is_somebody_already_stays_them_as_well(running):
    place = await open_club(running)
    ann, bob = [await arrive(running, place, name) for name in ("Ann", "Bob")]
    await bob.end()
    borrowed = await run_join(running, place, (await from_the_menu(ann))["join"], "Bob")
    assert borrowed.guest.table.me.name == "Ann"
    await borrowed.end()
    with account("Bob"):
        assert [each.name for each in memberships()] == ["Bob"]
        assert (await running.join(place, "Robert", any_name=True)).guest.table.me.name == "Bob"


async def test_a_host_that_takes_every_key_for_another_member_is_believed_in_the_end(
    running, monkeypatch
):
    place, keys = await open_club(running), set()
    await (await arrive(running, place, "Bob")).end()
    monkeypatch.setattr(
        Devices, "add_proved", lambda _, key, *__: keys.add(key) or "another_member"
    )
    with pytest.raises(Problem, match="another_member"):
        await arrive(running, place, "Bob", personal_token="a" * 32)
    assert len(keys) == 2


async def test_a_mistyped_token_makes_no_member(running):
    place = await open_club(running)
    token = personal_token_in((await from_the_menu(await arrive(running, place, "Ann")))["join"])
    mistyped = token[:-1] + ("b" if token[-1] == "a" else "a")
    with pytest.raises(Problem, match="wrong_personal_token"):
        await arrive(running, place, "Eve", personal_token=mistyped)
    assert names(place) == ["Ann"]
    with account("Eve"):
        assert memberships() == []


async def test_a_host_that_proves_no_club_is_told_nothing_of_a_token(running):
    place = await running.host(new_table())
    session = await running.join(place, "Ann", personal_token="a" * 32)
    assert session.guest.client._joining.personal is None


async def test_an_ssh_key_that_came_with_a_personal_token_is_that_member(running):
    place = await open_club(running, *DOORS)
    ann, bob = [await from_the_menu(await arrive(running, place, name)) for name in ("Ann", "Bob")]
    key = asyncssh.generate_private_key("ssh-ed25519")
    assert "call you" in await by_ssh(place.ssh.command, key)
    for command, name in ((ann["ssh"], "Ann"), (bob["ssh"], "Bob"), (place.ssh.command, "Ann")):
        assert f"{name} (you" in await by_ssh(command, key)
    assert "Bob (you" in await by_ssh(bob["ssh"])
    assert names(place) == ["Ann", "Bob"]


async def test_removal_covers_every_device_even_one_that_is_yet_to_come(running):
    place = await open_club(running, *DOORS)
    bob, ann = [await arrive(running, place, name) for name in ("Bob", "Ann")]
    ways = await from_the_menu(ann)
    laptop = await run_join(running, place, ways["join"])
    club = place.club
    club.members.set_role(club.members.with_name("Bob"), "operator")
    club.members.set_removed(club.members.with_name("Ann"), True)
    bob.guest.ask(Remove(laptop.guest.table.you))
    await laptop.end()
    for name in ("Laptop", "Another"):
        with pytest.raises(Problem, match="removed"):
            await run_join(running, place, ways["join"], name)
    assert "removed" in (await (await BarePage.open(ways["web"])).ending())[0]
    assert "removed" in await by_ssh(ways["ssh"])


@pytest.mark.parametrize("first_device", ["terminal", "browser"])
async def test_a_replaced_link_opens_no_door_even_after_a_restart(running, first_device):
    place = await open_club(running, *DOORS)
    bob, members = await arrive(running, place, "Bob"), place.club.members
    if first_device == "terminal":
        old = await from_the_menu(terminal := await arrive(running, place, "Ann"))
        await terminal.end()
    else:
        old = await from_a_pages_menu(await BarePage.sit(place.web.link, "Ann"))
    thiefs_key = asyncssh.generate_private_key("ssh-ed25519")
    assert "Ann (you" in await by_ssh(old["ssh"], thiefs_key)
    thief = await BarePage.open(old["web"])
    assert await name_on(thief) == "Ann"

    members.set_role(members.with_name("Bob"), "operator")
    ann = members.with_name("Ann")
    bob.guest.ask(RemoveMember(ann.id))
    assert "removed" in (await thief.ending())[0]
    bob.guest.ask(ReplaceLink(ann.id))
    await until(lambda: not (ann.removed or members.any_unsaved))
    for restarts in (False, True):
        if restarts:
            await bob.end()
            await place.close("for_good")
            place = await open_club(running)
        assert (await (await BarePage.open(old["web"])).ending())[0].startswith(
            "This link opens no"
        )
        with pytest.raises(asyncssh.DisconnectError):
            await by_ssh(old["ssh"])
        with pytest.raises(Problem, match="wrong_personal_token"):
            await run_join(running, place, old["join"], "Eve")
        assert "Ann (you" not in await by_ssh(place.ssh.command, thiefs_key)

    members = place.club.members
    if first_device == "terminal":
        new = await from_the_menu(await arrive(running, place, "Ann"))
    else:
        page = await BarePage.open(place.web.link, seat=thief.token)
        await page.until(lambda: page.display.get("question"))
        new = await from_a_pages_menu(await BarePage.sit(place.web.link, "Anna"))
        members.join(members.with_name("Anna"), members.with_name("Ann"))
    laptop = await run_join(running, place, new["join"])
    assert members.with_key(public_key(laptop.guest.client.identity.seat_key)).id == ann.id


async def test_a_login_from_before_a_link_was_replaced_gets_no_game_and_adds_no_device(running):
    place = await open_club(running, *DOORS)
    old = await from_a_pages_menu(await BarePage.sit(place.web.link, "Ann"))
    ann = place.club.members.with_name("Ann")
    (first,) = ann.keys
    async with log_in(old["ssh"], asyncssh.generate_private_key("ssh-ed25519")) as link:
        place.club.replace_link(first)
        said = await plain_mode(link)
    assert ann.keys == [first] and "removed" in said


async def test_a_link_that_is_replaced_in_the_hall_is_saved_at_tables_where_nobody_is(running):
    place = await open_club(running)
    ann, members = (await arrive(running, place, "Ann", sees_hall=True)).guest, place.club.members
    members.set_role(member := members.with_name("Ann"), "operator")
    ann.go_to(HALL)
    host = place.table.host
    await until(lambda: ann.hall and host.is_saved)
    ann.ask(ReplaceLink(member.id))
    await until(lambda: member.voided and not ann.client.requests)
    assert host.is_saving or host.is_saved


async def test_a_new_invite_shuts_out_old_links_and_a_browser_is_who_it_was(running):
    place = await open_club(running, "--web", 0)
    seat = (await BarePage.sit(place.web.link, "Ann")).token
    own_link, old_links = f"{place.web.link.partition('#')[0]}#{seat}", []
    for _time in range(2):
        old_links.append(place.web.link)
        place = await replace_invite(running, place)
        stranger = await BarePage.open(old_links[-1])
        assert (await stranger.ending())[0].startswith("This link opens no table")
        for page in (await BarePage.open(own_link), await BarePage.open(old_links[-1], seat=seat)):
            assert (await page.ending())[0].startswith("The club has a new link")
            assert page.token == seat and place.tokens.table not in "".join(page.heard)

        page = await BarePage.open(place.web.link)
        asked = json.loads(await page.socket.recv())["tokens"]
        assert asked == [each.partition("#")[2] for each in reversed(old_links)]
        await page.send(token=place.tokens.table, seat=seat)
        assert await name_on(page) == "Ann"
        own_link = (await from_a_pages_menu(page))["web"]
        assert await name_on(await BarePage.open(own_link)) == "Ann"
    assert names(place) == ["Ann"]


async def test_an_old_ssh_command_says_who_and_admits_only_with_the_new_token(running):
    place = await open_club(running, "--ssh", 0)
    ways, old = await from_the_menu(await arrive(running, place, "Ann")), place.ssh.command
    key, thiefs = (asyncssh.generate_private_key("ssh-ed25519") for _ in range(2))
    await by_ssh(ways["ssh"], key)
    place = await replace_invite(running, place)
    with pytest.raises(asyncssh.DisconnectError):
        await by_ssh(old, key)
    sentence, to_complete = (await by_ssh(ways["ssh"], thiefs)).splitlines()
    assert sentence.startswith("The club has a new ssh command") and "+NEW@" in to_complete
    assert place.tokens.table not in to_complete
    assert len(place.club.members.with_name("Ann").keys) == 3
    assert "Ann (you" in await by_ssh(to_complete.replace("NEW", place.tokens.table))
    assert "Ann (you" in await by_ssh(place.ssh.command, key)

    moved = with_personal_token(str(place.invite), personal_token_in(ways["join"]))
    assert (await run_join(running, place, f"uno-tui --join {moved}")).guest.table.me.name == "Ann"


@pytest.mark.parametrize(
    ("release", "table", "personal", "seat"),
    [
        ("1", "z3gy6du23hvtjwac", "brc36zgnrsf5grsi7jbf6gx3clpwqx7d", "dc70c7ef26d29c55"),
        ("2", "flarsgcbmvrwaqhf", "mmil7ehw4v5xc77dzzxnwyl27nitlgay", "acdb5d06b819aa48"),
    ],
)
def test_a_standing_tables_tokens_are_its_clubs(release, table, personal, seat):
    """The values are those that release 2.0 derives from these stores."""
    (sample,) = (Path(__file__).parent / "standing" / release).glob("*.sqlite")
    data_folder("tables").mkdir(parents=True)
    shutil.copy(sample, data_folder("tables"))
    (config,) = (each.settings.table for each in own_clubs())
    tokens = Tokens(config.door_key, config.earlier_invites)
    claim = tokens.of_public_key(b"an SSH key")
    assert tokens.opens_table(table) and tokens.admits(personal)
    assert tokens.of_personal(personal) == claim and tokens.at_doors(claim) == personal
    assert public_key(claim.seat_key).hex()[:16] == seat

    replaced = Tokens(config.door_key, 1)
    assert not (replaced.opens_table(table) or replaced.admits(personal))
    assert replaced.of_personal(personal) == claim


def club_with_ann(**options):
    room = ClubRoom(**options)
    tokens = Tokens(bytes(32), voided=room.club.members.voided)
    room.club.devices = Devices(room.club.members, tokens, PersonalWays)
    ann = room.join("Ann")
    token = room.club.devices.ways_of(room.club.members.with_name("Ann")).token
    return room, ann, token


@pytest.mark.parametrize("in_hall", [False, True])
def test_a_laptop_that_wakes_up_does_not_take_the_place_from_the_phone(in_hall):
    room, laptop, token = club_with_ann()
    room.players.remove(laptop.go_to(HALL) if in_hall else laptop)
    phone = room.enter(Identity(b"p" * 32, "Phone", sees_hall=True, personal_token=token))
    room.players.append(laptop)
    laptop.client.connection.start_again(room.now)
    room.settle()
    assert laptop.client.farewell.code == "replaced" and phone.client.farewell is None
    assert [each.name for each in room.club.members.present] == ["Ann"]


def test_a_seat_that_a_thief_had_goes_back_to_its_member():
    room, ann, token = club_with_ann()
    host, member = room.join_as_operator("Oli"), room.club.members.with_name("Ann")
    assert host.ask(Start()) is None
    thief = room.enter(Identity(b"t" * 32, "Eve", sees_hall=True, personal_token=token))
    seat = thief.table.seat
    place = room.table.saved.seats[seat]
    place.standby = place.next_standby = Standby(code_of(bytes(32)))
    assert host.ask(ReplaceLink(member.id)) == "not_now"
    assert host.ask(RemoveMember(member.id)) is host.ask(ReplaceLink(member.id)) is None
    assert place.standby is place.next_standby is None  # Or else the thief is still an heir.
    assert room.enter(Identity(b"t" * 32, "Eve", sees_hall=True)).where == HALL
    assert ann.restart().table.seat == seat
    room.play()
    assert {each.member.name for each in room.club.standings()} == {"Ann", "Oli"}


def test_a_forgotten_device_leaves_the_hall_though_its_member_was_let_back_at_once():
    room, _ann, token = club_with_ann()
    host, member = room.join_as_operator("Oli"), room.club.members.with_name("Ann")
    room.enter(Identity(b"t" * 32, "Eve", sees_hall=True, personal_token=token)).go_to(HALL)
    room.full_disks.add(HALL)
    assert host.ask(RemoveMember(member.id)) is host.ask(ReplaceLink(member.id)) is None
    room.full_disks.clear()
    room.wait(3)
    assert member.id not in room.club_host.hall.visitors


def test_an_operator_replaces_their_own_link_as_often_as_they_like():
    room, _ann, token = club_with_ann()
    devices, member = room.club.devices, room.club.members.with_name("Ann")
    room.club.members.set_role(member, "operator")
    laptop = room.enter(Identity(b"l" * 32, "Laptop", sees_hall=True, personal_token=token))
    kept = [*member.keys]
    for thief in (b"1" * 32, b"2" * 32):
        proof = prove_personal(devices.ways_of(member).token, b"")
        assert devices.add_proved(thief, proof, b"") is None
        assert laptop.ask(ReplaceLink(member.id)) is None
        assert devices.add_proved(thief, proof, b"") == "wrong_personal_token"
        assert member.keys == kept and not room.club.members.any_unsaved


def test_a_proof_holds_on_one_channel_only():
    room, _ann, token = club_with_ann()
    proof, add = prove_personal(token, b"one"), room.club.devices.add_proved
    assert add(b"k" * 32, proof, b"another") == "wrong_personal_token"
    assert add(b"k" * 32, proof, b"one") is None


def test_the_token_of_a_member_who_was_joined_into_another_leads_to_that_one():
    room, _ann, token = club_with_ann()
    members = room.club.members
    members.join(members.with_name("Ann"), members.enrol(b"b" * 32, "Anna"))
    assert room.club.devices.add_proved(b"k" * 32, prove_personal(token, b""), b"") is None
    assert members.with_key(b"k" * 32).name == "Anna"


@pytest.mark.parametrize("field", ["token", "at_doors", "invite", "ssh_host", "web"])
def test_a_host_cannot_put_words_of_its_own_into_a_command(field):
    for words in ("uno; ls", "$(ls)", "a\n"):
        with pytest.raises(DecodeError):
            convert({"is": "personal", field: words}, PersonalWays)


@pytest.mark.parametrize("parts", ["", "+user=uno+wss://b.example:443+end"])
def test_a_personal_command_is_read_however_it_was_pasted(parts):
    invite = f"uno://a.example:8660/{ClubRoom().code}{parts}"
    token = Tokens(bytes(32)).fresh(os.urandom).token
    command = with_personal_token(invite, token)
    for pasted in (command, command.upper(), f"«{command[:-20]}\n> {command[-20:]}»."):
        assert (read_invite(pasted), personal_token_in(pasted)) == (read_invite(invite), token)
    assert personal_token_in(invite) == ""
    with pytest.raises(Problem, match="invite_damaged"):
        personal_token_in(command.replace(token, token[1:]))
