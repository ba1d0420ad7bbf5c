"""The sentences for problems with a deal that does not check out."""

from uno_protocol.problem import ProblemCode
from uno_tui.text.language import N_

SENTENCES: dict[ProblemCode, str] = {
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
