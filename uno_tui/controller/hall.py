"""A club's hall: the tables, who is here, and the ways into a game."""

from functools import partial
from itertools import groupby
from math import ceil

from uno_protocol.hall import HALL, PEOPLE_A_PAGE, TABLES_A_PAGE, HallView, Present
from uno_protocol.requests import Browse
from uno_tui.controller.commands import Command, cursor_key
from uno_tui.controller.context import Context
from uno_tui.controller.display import ActionId, Display, Hall, PersonRow
from uno_tui.controller.listed_tables import listed_table, table_dialog, table_name
from uno_tui.controller.local_requests import GoTo
from uno_tui.controller.rules import rules_dialog
from uno_tui.dialogs.questions import Option, Reading
from uno_tui.dialogs.stack import Dialog
from uno_tui.text.language import _, listed
from uno_tui.text.lines import Line, Paragraph, sentence


class HallController:
    """The controller's part for the hall.

    The list of tables moves all the time, so the cursor and every intent name a table by its id.
    """

    def __init__(self, context: Context, hall: HallView) -> None:
        self._context, self._hall = context, hall
        self._pointed_at = HALL
        self._enters_at: int | None = None
        """Where the cursor is to be on the page that has been asked for."""

    def update(self, hall: HallView) -> None:
        turned = hall.table_page != self._hall.table_page
        self._hall = hall
        if turned and self._enters_at is not None and hall.tables:
            self.point_at(hall.tables[self._enters_at].id)
        if turned or not self._is_turning:
            self._enters_at = None
        # The hall's own list of people is the first page, so a reader must not leave it turned.
        is_left_turned = hall.people_page and self._context.dialogs.question() is None
        if is_left_turned and not self._is_turning:
            self._context.ask(Browse(hall.table_page))

    def point_at(self, id: int) -> None:
        if id in self._ids:
            self._context.cursor, self._pointed_at = ActionId.TABLE, id

    def choose(self, id: int) -> None:
        """Ask what to do at a table. The question closes with the table."""
        if id not in self._ids:
            self._context.refuse("table_gone")
            return
        self.point_at(id)
        listing = self._hall.tables[self._ids.index(id)]

        def build() -> Dialog:
            nonlocal listing
            listing = next((each for each in self._hall.tables if each.id == id), listing)
            return table_dialog(self._context, self._hall, listing)

        # One that has only moved to another page is still there.
        self._context.dialogs.open(build, lambda: id in self._ids or self._table_pages > 1)

    def commands(self) -> list[Command]:
        context, hall = self._context, self._hall
        play = context.if_meant(partial(context.ask, GoTo(None)))
        ask_rules = partial(rules_dialog, context, hall.preset, hall.rules)
        open_table = partial(context.dialogs.open, ask_rules)
        command = partial(Command, enabled=not context.situation.is_moving)
        commands = [
            command(ActionId.PLAY_NOW, "enter", play, _("play now"), urgent=True),
            command(ActionId.OPEN_TABLE, "o", open_table, _("open a table")),
            command(ActionId.PEOPLE, "w", self._open_people, _("who is here")),
        ]
        if self._table_pages > 1:
            turn = partial(self._turn_to, (hall.table_page + 1) % self._table_pages)
            commands.append(command(ActionId.MORE_TABLES, "j", turn, _("more tables")))
        return commands + self._cursor_commands()

    def display(self) -> Display:
        hall, under_cursor = self._hall, self._under_cursor
        shown = Hall(
            tables=tuple(listed_table(each, each.id == under_cursor) for each in hall.tables),
            tables_title=self._tables_title(),
            page=hall.table_page,
            no_tables="" if hall.tables else _("No table is open."),
            people=tuple(map(self._person, hall.people)),
            people_title=_("Here: {count}", count=hall.people_count),
            unlisted=hall.people_count - len(hall.people),
        )
        return Display(stage="hall", title_parts=(_("Hall"),), prompt=self._prompt(), hall=shown)

    @property
    def _ids(self) -> list[int]:
        return [each.id for each in self._hall.tables]

    @property
    def _table_pages(self) -> int:
        return ceil(self._hall.table_count / TABLES_A_PAGE)

    @property
    def _under_cursor(self) -> int | None:
        is_on_a_table = self._context.cursor is ActionId.TABLE and self._pointed_at in self._ids
        return self._pointed_at if is_on_a_table else None

    @property
    def _is_turning(self) -> bool:
        return any(isinstance(each, Browse) for each in self._context.situation.pending)

    def _cursor_commands(self) -> list[Command]:
        """Up and down lead to the tables. There all arrows go from one to the next."""
        context, id = self._context, self._under_cursor
        if not self._ids:
            return []
        label = _("choose a table")
        if id is None:
            first, last = (partial(self.point_at, self._ids[place]) for place in (0, -1))
            down = Command(ActionId.TO_TABLES, "down", first, label, group="cursor", shown_as="↑↓")
            return [down, cursor_key("up", last)]
        return [
            Command(ActionId.TABLE, "", partial(self.choose, id), group="cursor"),
            cursor_key("down right", partial(self._step, 1), label, shown_as="↑↓"),
            cursor_key("up left", partial(self._step, -1)),
            cursor_key("tab shift+tab", partial(context.move_cursor, None)),
        ]

    def _step(self, way: int) -> None:
        """Go to the next table, which may be on another page. After the last come the buttons."""
        place, page = self._ids.index(self._pointed_at) + way, self._hall.table_page + way
        if 0 <= place < len(self._ids):
            self.point_at(self._ids[place])
        elif 0 <= page < self._table_pages:
            self._turn_to(page)
            self._enters_at = 0 if way > 0 else -1
        else:
            self._context.cursor = None

    def _turn_to(self, page: int) -> None:
        if not self._is_turning:
            self._context.ask(Browse(page))

    def _tables_title(self) -> str:
        hall, first = self._hall, self._hall.table_page * TABLES_A_PAGE
        if self._table_pages <= 1:
            return _("Tables: {count}", count=hall.table_count)
        last = first + len(hall.tables)
        return _(
            "Tables: {first}-{last} of {count}", first=first + 1, last=last, count=hall.table_count
        )

    def _prompt(self) -> Line:
        context, hall = self._context, self._hall
        if context.situation.is_moving:
            return sentence("On your way…", "dim")
        if context.has_keys and self._under_cursor is not None:
            return sentence("Press enter to join or watch this table.", "strong")
        is_on_play = context.cursor in (None, ActionId.TABLE, ActionId.PLAY_NOW)
        enter_plays = context.has_keys and is_on_play
        # Only the first page tells whether any table has room.
        if not enter_plays or hall.table_page:
            return sentence("Play now, or choose a table.", "strong")
        if any(each.has_room for each in hall.tables):
            return sentence("Press enter to play: a table has room.", "strong")
        return sentence("Press enter to play at a new table.", "strong")

    def _person(self, person: Present) -> PersonRow:
        is_you = person.member == self._hall.you.member
        if person.table:
            return PersonRow(person.table, person.name, "text", table_name(person.table))
        notes = _("you") if is_you else _("operator") if person.operator else ""
        return PersonRow(None, person.name, "strong", notes)

    def _open_people(self) -> None:
        """Show who is here. The list stands still while it is read, until its page is turned."""
        shown = self._hall

        def build() -> Dialog:
            nonlocal shown
            shown = shown if shown.people_page == self._hall.people_page else self._hall
            return self._people_dialog(shown)

        self._context.dialogs.open(build)

    def _people_dialog(self, hall: HallView) -> Dialog:
        pages = ceil(hall.people_count / PEOPLE_A_PAGE)
        paragraphs = tuple(
            Paragraph(
                [(listed(each.name for each in people), "text")],
                [(table_name(table) if table else _("Hall"), "strong")],
            )
            for table, people in groupby(hall.people, lambda each: each.table)
        )
        turn = Browse(self._hall.table_page, (hall.people_page + 1) % max(1, pages))
        more = (Option("more", _("more"), key="tab"),) if pages > 1 else ()
        title = _("Here: {count}", count=hall.people_count)
        reading = Reading(title=title, paragraphs=paragraphs, buttons=more)
        return Dialog(reading, {"more": lambda _value: self._context.ask(turn)})
