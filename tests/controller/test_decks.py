"""The further decks at the table, with no screen."""

from tools.harness.seated import PILE, seated
from uno_tui.controller.display import ActionId
from uno_tui.controller.effects import Moment
from uno_tui.controller.profile import Medium
from uno_tui.text.lines import text_of

FLIP = {"preset": "flip", "discard": "R3/P4", "draw": "G1/O7 G2/T2 G3/V3"}
TWENTY_ONE = "B1 B2 B4 B5 B6 B8 B9 Y1 Y2 Y4 Y5 Y6 Y8 B1 B2 B4 B5 B6 B8 B9 Y1"


def moments(table):
    return [(each.kind, each.text) for each in table.effects if isinstance(each, Moment)]


async def test_a_flip_is_a_moment_and_turns_the_board():
    async with seated("RF/P1 B2/T2 B3/V3", ["Y1/O9 Y2/P8"], **FLIP) as table:
        board = table.display.board
        assert [[card.label for card in seat.backs] for seat in board.seats] == [[], ["P8", "O9"]]
        assert (board.side_name, board.piles.draw_back.name) == ("light side", "orange 7")
        await table.press("enter")
        board = table.display.board
        assert (board.side, board.piles.colour_name) == ("dark", "pink")
        assert [card.face.label for card in board.hand] == ["T2", "V3"]
        assert [card.label for card in board.seats[1].backs] == ["Y1", "Y2"]
        assert moments(table) == [("flip", "Flip: the dark side")]


async def test_all_the_backs_can_be_read_in_words():
    async with seated("B2/T2", ["Y1/O9 Y2/PE"], medium=Medium.LINES, **FLIP) as table:
        await table.do("backs")
        lines = [text_of(each.line) for each in table.display.question.paragraphs]
        assert lines == ["Chloé: pink Skip Everyone, orange 9", "Draw pile: orange 7"]
    async with seated("B2") as table:
        assert ActionId.BACKS not in table.offered


async def test_the_dark_side_offers_its_own_colours():
    async with seated("B1/W B2/V2 B3/V3", ["Y1/O9"], side="dark", **FLIP) as table:
        await table.press("enter")
        offered = [(each.key, each.label) for each in table.display.question.options]
        assert offered == [("P", "pink"), ("T", "teal"), ("O", "orange"), ("V", "purple")]
        await table.press("4", "enter")
        assert table.steps == ["0 play W V"]


async def test_a_wild_draw_colour_says_what_is_owed():
    async with seated("B2/V2", ["Y1/W+C Y2/O1 Y3/O2"], side="dark", turn=1, **FLIP) as table:
        await table.move("1 play W+C T")
        assert "Draw until teal comes, or challenge" in table.said
        assert table.display.board.piles.owed_label == "draw to teal"


async def test_swap_hands_asks_for_a_seat_and_then_for_a_colour():
    async with seated("B1 B2 WS", ["Y1 Y2", "G1"], set={"deck": "swap_hands"}) as table:
        await table.press("enter")
        assert table.display.question.title == "Swap hands with"
        await table.answer("2")
        await table.press("3", "enter")
        assert table.steps == ["0 play WS G swap 2"] and table.display.question is None


async def test_a_roulette_asks_its_victim_and_not_its_player():
    async with seated("B1 B2 W?", ["W? Y1 Y2 B4"], preset="no-mercy", draw=PILE) as table:
        await table.press("enter")
        assert table.steps == ["0 play W?"]
        assert "Chloé names a colour, and draws until it comes." in table.said
    async with seated("B1 B2", ["W? Y1 Y2"], preset="no-mercy", draw=PILE, turn=1) as table:
        await table.move("1 play W?")
        assert table.display.question.title == "Roulette! Draw until which colour?"
        await table.press("3", "enter")
        assert len(table.display.board.hand) == 5


async def test_a_discard_all_that_leaves_one_card_warns_of_the_call():
    async with seated("RA R1 R2 B1", preset="no-mercy", discard="GA") as table:
        assert "Your next play leaves one card" in table.said
        await table.press("space", "enter")
        assert table.steps == ["0 play RA uno"]


async def test_a_knock_out_is_foretold_shown_and_scored():
    others = ["W+6 Y1 Y2", "G1"]
    async with seated(TWENTY_ONE, others, preset="no-mercy", draw=PILE, turn=1, direction=-1) as t:
        assert "4 more cards knock you out." in t.said
        assert t.display.board.seats[0].status == "near KO"
        await t.move("1 play W+6 G")
        await t.press("enter")
        assert moments(t) == [("knock_out", "Di is knocked out!")]
        assert "You are knocked out of this round." in t.said
        await t.move("2 play G1")
        rows = {row.name: (row.status, row.figures) for row in t.display.scores.rows}
        assert rows["Di"] == ("knocked out", ("250", "", "0"))
        assert rows["Boris"] == ("went out", ("0", "+253", "253"))


async def test_the_last_one_left_is_named_as_the_rounds_winner():
    async with seated("W+6 R1 R2", [TWENTY_ONE], preset="no-mercy", draw=PILE) as table:
        await table.press("end", "enter", "1", "enter")
        await table.move("1 draw")
        assert text_of(table.display.scores.headline) == "You win round 1!"
