"""A failure's cause without its particulars, so that failures of one kind count together."""

import re

from usergraph.schema.dialogue import Dialogue

_LONGEST = 160
_PARTICULARS = re.compile(r"(?<!failed to reply)(?<!^Not met): .*|(?<!spoke) as .*|, though .*")


def cause_of(dialogue: Dialogue) -> str | None:
    """The reason for the dialogue's blame without its particular values, to group failures by. None without blame."""
    if not (blame := dialogue.blame):
        return None
    if quoted := re.match(r'(Not met:|The bot (?:never )?said) "[^"]*"', blame.reason):
        return quoted[0][:_LONGEST]
    if called := re.match(r"The bot called (\S+) with (?:(\w+) |.*, unasked\.)", blame.reason, re.DOTALL):
        return f"The bot called {called[1]} {f'with the wrong {called[2]}' if called[2] else 'unasked'}"[:_LONGEST]
    head = re.split(r"(?<=[a-z]\.) (?=[A-Z])|\n", blame.reason, maxsplit=1)[0].rstrip(".")
    head = head.replace("The user gave the ", "The user gave a wrong value for the ")
    head = _PARTICULARS.sub("", re.sub(r'"[^"]*"', "a value", head))
    for slot, value in (pair for task in dialogue.goal.tasks for pair in task.values()):
        head = head.replace(f"{slot} {value}", slot)
    head = re.sub(r"\b(?=\w*\d)\w{4,}\b", "...", head)[:_LONGEST]
    slot = next((c.slot for c in dialogue.checks if c.passed is False and c.reason in blame.reason), "")
    return f"{head}: {slot}" if slot not in head else head
