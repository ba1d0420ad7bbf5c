"""The sentences for problems with files."""

from uno_protocol.problem import ProblemCode
from uno_tui.text.language import N_

SENTENCES: dict[ProblemCode, str] = {
    "in_file": N_("{path}, line {line}: {cause}"),
    "no_such_file": N_("There is no file {path}; check the path."),
    "unreadable_file": N_("{path} cannot be read: {detail}."),
    "file_too_large": N_("{path} is larger than {limit}; is it the right file?"),
    "not_key_value": N_("write one KEY = VALUE on each line."),
    "not_unicode": N_("This is not in UTF-8; save the file in that encoding."),
    "not_toml": N_("{path} is not TOML: {detail}"),
    "no_cases": N_("{path} has no [[case]] tables."),
    "file_is_newer": N_(
        "{path} is from a newer uno-tui and was left untouched; upgrade to open it."
    ),
    "store_damaged": N_("{path} is damaged and was left untouched; move it away to go on."),
    "no_room_on_disk": N_("{path} cannot be opened because its disk is full; free some space."),
    "not_our_page": N_("{path} is another page, and was left as it is; name an empty folder."),
    "not_saved": N_("{path} could not be saved: {detail}."),
    "table_not_saved": N_("{path} cannot be written, so this table cannot be resumed if it stops."),
    "disk_full": N_(
        "The host cannot save, so the table is paused; it goes on when its disk has room."
    ),
    "seat_not_saved": N_("Your seat could not be saved: if you quit, you cannot come back to it."),
    "table_is_open": N_(
        "Another uno-tui has that table open; join it with --join, or stop it first."
    ),
    "club_is_open": N_(
        "Another uno-tui has the club {name} open; join it with --join, or stop it first."
    ),
    "club_exists": N_("You have a club called {name} already; choose another name."),
    "new_club": N_("{name} is a new club. To open it again: uno-tui --host {flag}"),
    "other_clubs": N_("Your other clubs open with: {flags}"),
    "no_club_replay": N_("The club has no replay of that match that can be read."),
    "not_a_replay": N_("{path} is not a uno-tui replay."),
    "replay_cut": N_("{path} is cut short: its last line, the checksum, is missing."),
    "replay_damaged": N_("{path} is damaged at line {line}."),
    "wrong_checksum": N_("{path} was changed after it was written: the checksum is wrong."),
}
