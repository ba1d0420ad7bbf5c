"""The two intents that a question takes."""

from msgspec import Struct


class Answer(Struct, frozen=True, tag_field="is", tag="answer"):
    question: int
    option: str
    """The id of an option, a field or a button, or `SUBMIT`."""
    value: str = ""


class Back(Struct, frozen=True, tag_field="is", tag="back"):
    """Go back one step from a question, and apply nothing."""

    question: int
