"""What a door says to a guest before the game starts, and after it ends."""

from uno_tui.languages import LANGUAGES
from uno_tui.text.language import N_, Locale, _, using
from uno_tui.text.problems import SENTENCES

WRONG_TOKEN = N_("This command opens no table here; copy all of it, or ask the host for a new one.")
REFUSALS = {
    "removed": SENTENCES["removed"],
    "table_closed": N_(
        "The table is closed to newcomers; ask its owner to open it. "
        "If you have a seat, use the command that the game showed you."
    ),
    "door_full": N_("There is no room for another guest just now; try again later."),
}
OLD_COMMAND = N_(
    "The club has a new ssh command. Ask for it. "
    "To be who you were, put what it has before the @ in place of NEW:"
)
NO_TERMINAL = N_(
    "The game needs a terminal: run ssh in one, or add -t. "
    "To play line by line, end the command with the word plain."
)
STOPPED = N_("The game has stopped.")
IF_CUT_OFF = N_("If you are cut off, this returns you to your seat:")
TO_COME_BACK = N_("To come back to your seat:")


def wrong_token_banner() -> str:
    """In every language: ssh tells a guest's only after a login, and this one has failed."""
    banner = ""
    for language in LANGUAGES:
        with using(Locale(language)):
            banner += _(WRONG_TOKEN) + "\r\n"
    return banner
