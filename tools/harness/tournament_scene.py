"""One entrant's screens, all through a tournament."""

from tools.harness.hall import ClubRoom
from tools.harness.visitors import Visitor
from uno_protocol.hall import HALL
from uno_protocol.requests import BeginTournament, SignUp
from uno_tui.dialogs.answers import Answer, Back


def tournament_scenes(names, medium):
    """Yields each scene's name and the organiser, who is then looking at it."""
    room = ClubRoom(pace_s=0)
    visitor = Visitor(room.join(names[0]).go_to(HALL), medium)
    saved = room.club_host.hall.saved

    def close():
        visitor.act(Back(visitor.look().question.id))

    form = visitor.do("tournament").question
    visitor.act(Answer(form.id, "matches", "2"))
    yield "terms", visitor
    visitor.answer("use")
    for name in names[1:]:
        room.join(name).ask(SignUp(True))
    visitor.look(after_s=2)
    yield "sign-up", visitor
    visitor.do("tournament")
    yield "menu", visitor
    close()
    visitor.member.ask(BeginTournament())
    room.play(lambda: not saved.tournament.unfinished and len(room.tables.by_id) == 1)
    visitor.look(after_s=2)
    yield "break", visitor
    room.play(lambda: saved.tournament.unfinished)
    visitor.look(after_s=1)
    visitor.member.go_to(HALL)
    visitor.look(after_s=2)
    yield "heat", visitor
    visitor.press("enter")
    room.play(lambda: saved.tournament.is_over and len(room.tables.by_id) == 1)
    visitor.look(after_s=2)
    yield "over", visitor
    visitor.press("enter")
    yield "result", visitor
