"""The sentences for problems with flags and modes."""

from uno_protocol.problem import ProblemCode
from uno_tui.text.language import N_

SENTENCES: dict[ProblemCode, str] = {
    "unknown_flag": N_("There is no flag {flag}; did you mean {nearest}?"),
    "stray_word": N_("Every word needs a flag before it; an invite goes after --join. See --help."),
    "flag_needs_value": N_("{flag} needs a value; see --help."),
    "flag_takes_no_value": N_("{flag} takes no value; see --help."),
    "flags_clash": N_("{flag} does not go with {other}; leave one out."),
    "flag_needs": N_("{flag} only works with {other}."),
    "bad_page_url": N_(
        "“{value}” is not the address of a page that browsers trust; write https://HOST/PATH."
    ),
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
    "nothing_to_replay": N_("No match has been played here yet; name a file after {flag}."),
    "not_usable": N_("{path} cannot be used just now: {detail}."),
    "simulation_bots": N_("--simulate needs 2 to 10 bots, such as --bot hard --bot easy."),
    "crashed": N_("The game stopped on a fault of its own; run the same command to get back in."),
    "crash_logged": N_(
        "The game stopped on a fault of its own; run the same command to get back in, "
        "and attach {path} to a bug report."
    ),
    "doctor_found_faults": N_("Something is wrong; the lines above say what."),
    "bad_web_url": N_(
        "--web-url takes an address such as https://example.org/uno/, not “{value}”."
    ),
    "list_not_closed": N_("The list of {option} has no ] at its end."),
    "interrupted": N_("Interrupted."),
}
