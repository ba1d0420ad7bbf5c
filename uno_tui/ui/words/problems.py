"""One line for each problem: the cause, and the cure."""

from uno_protocol.problem import Problem
from uno_protocol.text import plain
from uno_tui.ui.words.language import N_, _
from uno_tui.ui.words.refusals import REFUSALS

_FIELD_CHARACTERS = 300

_COMMAND_LINE = {
    "unknown_flag": N_("There is no flag {flag}; did you mean {nearest}?"),
    "stray_word": N_("Every word needs a flag before it; an invite goes after --join. See --help."),
    "flag_needs_value": N_("{flag} needs a value; see --help."),
    "flag_takes_no_value": N_("{flag} takes no value; see --help."),
    "flags_clash": N_("{flag} does not go with {other}; leave one out."),
    "flag_needs": N_("{flag} only works with {other}."),
    "bad_seconds": N_("{option} takes seconds from {low} to {high}, not “{value}”."),
    "bad_set": N_("--set takes KEY=VALUE, such as target=200, not “{value}”."),
    "too_many_bots": N_("There is room for {most} bots at this table at most; lower --bots."),
    "no_terminal": N_(
        "The game needs a terminal: run it in one (ssh -t), "
        "or use --host --headless or --join --bot."
    ),
    "which_table": N_("Several tables are open here; name one with --join INVITE."),
    "no_table_open": N_("This account has no table open; use --join INVITE."),
    "nothing_to_resume": N_("There is no unfinished table to resume; open one with --host."),
    "nothing_to_replay": N_("No match has been played here yet; name a file after --replay."),
    "not_usable": N_("{path} cannot be used just now: {detail}."),
    "simulation_bots": N_("--simulate needs 2 to 10 bots, such as --bot hard --bot easy."),
    "crashed": N_("The game stopped on a fault of its own; run the same command to get back in."),
    "interrupted": N_("Interrupted."),
}

_RULES = {
    "unknown_preset": N_("There are no rules called “{name}”; did you mean {nearest}? ({valid})"),
    "unknown_option": N_("There is no option “{option}”; did you mean {nearest}?"),
    "option_twice": N_("{option} is given twice; keep one."),
    "bad_value": N_("{option} cannot be “{value}”; did you mean {nearest}? ({valid})"),
    "bad_number": N_("{option} takes a whole number from {low} to {high}, not “{value}”."),
    "no_rules": N_('{path} sets no rules; start it with a line such as base = "classic".'),
    "bad_rules_name": N_("Use up to 30 letters, digits, spaces and dashes."),
    "rules_name_taken": N_("There are rules called “{name}” already; choose another name."),
    "unknown_bot": N_("There is no bot “{bot}”; did you mean {nearest}? Your own is module:name."),
    "bot_not_loaded": N_(
        "The bot {bot} could not be loaded from this folder or from Python's path: {detail}"
    ),
    "bot_raised": N_("The bot {bot} failed: {detail}"),
    "bot_illegal": N_("The bot {bot} made an illegal move: {move}"),
    "bots_stalled": N_(
        "These bots did not finish a round in {steps} moves; one of them must play."
    ),
}

_FILES = {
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
    "not_saved": N_("{path} could not be saved: {detail}."),
    "table_not_saved": N_("{path} cannot be written, so this table cannot be resumed if it stops."),
    "disk_full": N_(
        "The host cannot save, so the table is paused; it goes on when its disk has room."
    ),
    "seat_not_saved": N_("Your seat could not be saved: if you quit, you cannot come back to it."),
    "table_is_open": N_(
        "Another uno-tui has that table open; join it with --join, or stop it first."
    ),
    "not_a_replay": N_("{path} is not a uno-tui replay."),
    "replay_cut": N_("{path} is cut short: its last line, the checksum, is missing."),
    "replay_damaged": N_("{path} is damaged at line {line}."),
    "wrong_checksum": N_("{path} was changed after it was written: the checksum is wrong."),
}

_FLAWS = {
    "host_promise_broken": N_("Round {round}: the host's randomness is not what it promised."),
    "promise_broken": N_("Round {round}: the randomness of {name} is not what was promised."),
    "promises_changed": N_("Round {round}: the promises were changed after they were shown."),
    "illegal_step": N_("Round {round}, move {step}: “{move}” is not legal."),
    "not_revealed": N_("Round {round} could not be checked: the host did not send its record."),
    "round_unfinished": N_("Round {round}: the moves do not reach the end of the round."),
    "wrong_scores": N_("Round {round}: the scores should be {true}, not {claimed}."),
    "wrong_winners": N_("Round {round}: the winners do not follow from the scores."),
    "shown_other_hand": N_("Round {round}, move {step}: your cards were not those of the deal."),
    "shown_other_scores": N_("Round {round}, move {step}: you were shown wrong scores."),
    "shown_other_table": N_("Round {round}, move {step}: the table was not that of the deal."),
    "shown_other_events": N_("Round {round}, move {step}: the log differs from the host's record."),
}

_GETTING_IN = {
    "name_empty": N_("A name needs at least one letter."),
    "name_too_long": N_("A name can be {limit} characters wide at most; choose a shorter one."),
    "not_an_invite": N_("That is not an invite; one looks like uno://HOST:PORT/CODE."),
    "invite_cut": N_("The invite is cut short; copy all of it, up to the last group of five."),
    "invite_mistyped": N_("The invite has a typing mistake in its code; copy it again."),
    "bad_address": N_("“{address}” is not an address; write HOST or HOST:PORT."),
    "bad_broker": N_("--broker takes mqtt://[USER@]HOST[:PORT], or mqtts:// for TLS."),
    "password_in_url": N_("Keep the password out of --broker; put it in UNO_TUI_BROKER_PASSWORD."),
    "bad_ca_file": N_("{path} cannot be read as a certificate; --ca-file takes a PEM file."),
    "port_in_use": N_("Port {port} is in use; stop what uses it, or choose another with {flag}."),
    "port_forbidden": N_(
        "This account may not use port {port}; choose one above 1023 with {flag}."
    ),
    "cannot_bind": N_("{address} is not an address of this machine; correct --bind."),
    "unknown_host": N_("The name {host} was not found; check it, and your connection."),
    "nobody_there": N_(
        "Nobody answers at {address}; check that the table is open and can be reached from here."
    ),
    "no_broker_there": N_("No broker answers at {address}; start it, or correct --broker."),
    "seat_needs_command": N_(
        "If a seat here is yours, leave and use the command that you were shown then."
    ),
    "not_a_broker": N_("What answers at {address} is no MQTT broker, or is full; check the port."),
    "broker_refused": N_("The broker at {address} turned the connection down; ask who runs it."),
    "broker_lost": N_("The connection to {address} was lost; try again."),
    "login_needed": N_(
        "The broker at {address} wants a login; put USER@ before the address in --broker, "
        "and the password in UNO_TUI_BROKER_PASSWORD."
    ),
    "login_refused": N_(
        "The broker at {address} refused the login of {user}; "
        "check the password in UNO_TUI_BROKER_PASSWORD."
    ),
    "untrusted_certificate": N_(
        "The certificate of {address} is not trusted ({detail}); name its issuer with --ca-file."
    ),
    "misnamed_certificate": N_(
        "The certificate of {address} is for another name; use the name that it was made for."
    ),
    "tls_not_spoken": N_("{address} does not speak TLS; use mqtt:// or uno://, or its TLS port."),
    "tls_needed": N_("{address} speaks only TLS; use mqtts:// or unos://."),
    "topics_denied": N_(
        "The broker at {address} drops the game's messages; its ACL must allow readwrite on uno/#."
    ),
    "no_such_table": N_(
        "The broker answers, but this table is not open there; ask for a new invite."
    ),
    "host_is_newer": N_("Your uno-tui is older than the host's; upgrade yours to join."),
    "host_is_older": N_("The host's uno-tui is older than yours; ask the host to upgrade."),
    "table_full": N_("All ten seats are taken; you can still watch with --watch."),
    "no_room_to_watch": N_("Twenty people are watching already; try again later."),
    "table_closed": N_("The table is closed to newcomers; ask its owner to open it."),
    "match_under_way": N_("A match is already under way; a bot can join when it is over."),
    "name_refused": N_("The host refused that name; choose another with --name."),
    "removed": N_("The owner has removed you from this table."),
    "replaced": N_("Your seat is now being played from another terminal."),
    "table_ended": N_("The host has ended this table."),
    "door_closed": N_("The host has stopped the table. If it reopens, come back with: {command}"),
    "no_name_given": N_("You did not sit down in time; run the same command again."),
    "table_out_of_reach": N_("The table does not answer just now; run the same command again."),
    "no_door_here": N_("--ssh needs Linux, macOS or WSL; leave it out to host without the door."),
}

SENTENCES: dict[str, str] = _COMMAND_LINE | _RULES | _FILES | _FLAWS | _GETTING_IN | REFUSALS


def explain(problem: Problem) -> str:
    """Fields hold what was typed or sent, so they are cleaned like any player's text."""
    fields = {
        name: explain(value)
        if isinstance(value, Problem)
        else plain(str(value)[:_FIELD_CHARACTERS])
        for name, value in problem.fields.items()
    }
    return _(SENTENCES[problem.code], **fields)
