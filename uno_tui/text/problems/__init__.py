"""One sentence for each problem code: the cause, and the cure."""

from uno_protocol.problem import Problem
from uno_protocol.text import plain
from uno_tui.text.language import _
from uno_tui.text.problems import command_line, deals, files, joining, network, rules, ssh
from uno_tui.text.refusals import REFUSALS, refusal

_FIELD_CHARACTERS = 300

SENTENCES: dict[str, str] = REFUSALS | {
    code: sentence
    for subject in (command_line, deals, files, joining, network, rules, ssh)
    for code, sentence in subject.SENTENCES.items()
}


def explain(problem: Problem) -> str:
    """A problem's sentence, in the current language."""
    fields = {name: _in_words(name, value) for name, value in problem.fields.items()}
    return _(SENTENCES[problem.code], **fields)


def _in_words(field: str, value: object) -> str:
    if isinstance(value, Problem):
        return explain(value)
    if field == "refusal":
        return refusal(str(value))
    # The rest hold what was typed or sent, so they are cleaned like any player's text.
    return plain(str(value)[:_FIELD_CHARACTERS])
