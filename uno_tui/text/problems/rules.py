"""The sentences for problems with rules and bots."""

from uno_protocol.problem import ProblemCode
from uno_tui.text.language import N_

SENTENCES: dict[ProblemCode, str] = {
    "unknown_preset": N_("There are no rules called “{name}”; did you mean {nearest}? ({valid})"),
    "unknown_option": N_("There is no option “{option}”; did you mean {nearest}?"),
    "option_twice": N_("{option} is given twice; keep one."),
    "bad_value": N_("{option} cannot be “{value}”; did you mean {nearest}? ({valid})"),
    "bad_number": N_("{option} takes a whole number from {low} to {high}, not “{value}”."),
    "bad_limit": N_("{option} is off, or a whole number from {low} to {high}, not “{value}”."),
    "no_rules": N_('{path} sets no rules; start it with a line such as base = "classic".'),
    "bad_rules_name": N_("Use up to 30 letters, digits, spaces and dashes."),
    "rules_name_taken": N_("There are rules called “{name}” already; choose another name."),
    "unknown_bot": N_(
        "There is no bot “{bot}”; did you mean {nearest}? Your own is module:name or exec:COMMAND."
    ),
    "bot_not_loaded": N_(
        "The bot {bot} could not be loaded from this folder or from Python's path: {detail}"
    ),
    "bot_has_no_command": N_("Write the bot's command after exec:, as in exec:./mybot."),
    "bot_not_started": N_("The bot {bot} could not be started: {detail}"),
    "bot_exited": N_(
        "The bot {bot} exited with status {status}; it must answer until its input ends."
    ),
    "bot_floods": N_(
        "The bot {bot} floods its output; it must write one short line for each question."
    ),
    "bot_talks_nonsense": N_(
        "The bot {bot} answered {answer}, which is not one of the moves that it was offered."
    ),
    "bot_raised": N_("The bot {bot} failed: {detail}"),
    "bot_illegal": N_("The bot {bot} made an illegal move: {move}. {refusal}"),
    "bot_gave_no_move": N_("The bot {bot} must return a move, and returned {answer}."),
    "bot_hung": N_("The bot {bot} did not answer within {seconds} seconds."),
    "bot_only_draws": N_("The bot {bot} chose not to play {times} times in a row; it must play."),
    "bots_stalled": N_(
        "The bots {bots} did not finish a round in {steps} moves; one of them must play."
    ),
}
