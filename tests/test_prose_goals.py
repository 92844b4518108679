"""Tasks that a model inferred from prose, held against that prose."""

import pytest
from helpers import TEMPLATES, talk
from town import replying

CARD = "Freeze my lost debit card. Your date of birth is November 3, 1979"
FREEZE = {"domain": "card", "intent": "freeze", "constraints": {"type": "debit"}}
TABLE = {"domain": "table", "intent": "book", "booking": {"day": "Friday"}}


def played(description, task):
    values = ", ".join([*task.get("constraints", {}).values(), *task.get("booking", {}).values()])
    bot = replying(f"Done! I have booked and frozen it: {values}.")
    return talk(None, bot, {"description": description, "tasks": [task], "inferred": True}, strategy=TEMPLATES)


@pytest.mark.parametrize(
    ("description", "task", "gap"),
    [
        (CARD, {"domain": "debit card", "constraints": {"date": "november 3, 1979"}}, "about the customer"),
        (CARD, {"domain": "card", "constraints": {"type": "debit"}}, 'nothing for "freeze"'),
        ("Book a table on Friday at 18:30.", TABLE, 'lack "18:30"'),
        ("Book a table on Friday, and ask about parking.", TABLE, "what is to be asked"),
        ("Book a table on Friday. If it is raining, sit inside.", TABLE, "cannot hold"),
    ],
)
def test_tasks_that_fall_short_of_the_prose_cannot_pass(description, task, gap):
    dialogue = played(description, task)
    assert (dialogue.success, gap in dialogue.unscored_reason) == (None, True)


@pytest.mark.parametrize(("description", "task"), [(CARD, FREEZE), ("Book a table on Friday.", TABLE)])
def test_tasks_that_hold_all_of_it_can(description, task):
    assert played(description, task).success
