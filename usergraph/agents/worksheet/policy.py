"""The worksheet agent's policy, which uses no model: it asks for fields, confirms them and calls actions."""

from collections.abc import Mapping
from typing import Any

from usergraph.agents.speech import ANYTHING_ELSE, GOODBYE, Speech
from usergraph.agents.worksheet.form import Checkpoint, Form, FormField, action_name
from usergraph.agents.worksheet.work import WHAT_TO_CHANGE, FormProgress, TurnWork, Values
from usergraph.prompts.intents import is_action
from usergraph.schema.ontology import Slot
from usergraph.support.callbacks import Callback
from usergraph.systems.bot import reply_timeout


async def run_policy(work: TurnWork, actions: Mapping[str, Callback], timeout: float) -> None:
    """Advance the open forms, the most recent first, and end the reply with the next question or a closing line.

    If `work.is_stuck`, it only clears what was last asked. A plain goodbye advances no form.
    """
    work.memory.asked = None
    if work.is_stuck:
        return
    is_leaving = "bye" in work.intents and work.intents.isdisjoint({"affirm", "request"}) and not work.has_changed
    for domain, sheet in [] if is_leaving else reversed(work.memory.sheets.items()):
        if question := await _advance(work, work.forms[domain], sheet, actions, timeout):
            work.said.append(question)
            return
    offers = [form.description or f"help with the {form.domain}" for form in work.forms.values() if form.steps]
    opening = f"I can {' or '.join(offers)}. How can I help?"
    work.said.append(GOODBYE if "bye" in work.intents else ANYTHING_ELSE if work.memory.sheets else opening)


async def _advance(
    work: TurnWork, form: Form, sheet: FormProgress, actions: Mapping[str, Callback], timeout: float
) -> str | None:
    """Run the form's due actions, and return the next question for the customer, or None if there is none."""
    speech, (steps, held) = Speech(work.ontology, form.domain), form.active(sheet.values)
    if not sheet.is_started and form.steps and form.knowledge and "name" in held:
        work.memory.pending = (form.domain, -1, {})
        return f"Would you like to {form.description if is_action(form.description or '') else 'go ahead'}?"
    for step in steps if sheet.is_started or (form.knowledge and "name" not in held) else ():
        if isinstance(step, FormField):
            if step.slot not in sheet.values and not step.definition.dont_ask:
                return _ask_for(work, form, step, speech)
            continue
        place, values = form.steps.index(step), {slot: held[slot] for slot in step.slots if slot in held}
        if sheet.done.get(place) == values:
            continue
        if sheet.refused.get(place) == values:
            return WHAT_TO_CHANGE
        if _needs_confirmation(work, form, sheet, step, place, values):
            work.memory.pending = (form.domain, place, values)
            again = "That went through already, so this would be a second one. " * (
                sheet.is_finished and place in sheet.done
            )
            is_among_others = form.description and sum(each.is_started for each in work.memory.sheets.values()) > 1
            return again + (f"To {form.description}: " if is_among_others else "") + speech.confirmation(values)
        if not await _run_action(work, form, step, held, actions, timeout):
            if step.is_of_a_field:
                del sheet.values[step.slots[0]]
                return _ask_for(work, form, form.blanks[step.slots[0]], speech)
            sheet.refused[place] = values
            return WHAT_TO_CHANGE
        sheet.done[place] = values
        sheet.is_finished |= step is form.steps[-1]
    return None


def _ask_for(work: TurnWork, form: Form, blank: FormField, speech: Speech) -> str:
    """The question that asks for the field. It records the slot in `work.memory.asked`."""
    if blank.slot == "name" and form.knowledge:
        searched = " or ".join(map(speech.name, form.knowledge.search))
        work.memory.asked = (form.domain, next(iter(form.knowledge.search), "name"))
        return blank.definition.question or f"Which {searched or form.domain} would you like?"
    work.memory.asked = (form.domain, blank.slot)
    return blank.definition.question or speech.question(blank.slot, blank.definition.values)


def _needs_confirmation(
    work: TurnWork, form: Form, sheet: FormProgress, step: Checkpoint, place: int, values: Values
) -> bool:
    """Whether the checkpoint needs a confirmation of `values` that it has not had.

    It does if it or an unconfirmed field has `confirm`, or if it would repeat an action of a finished form. `place` is
    its index in `form.steps`.
    """
    agreed = {pair for each in sheet.agreed.values() for pair in each.items()}
    is_open = any(form.blanks[slot].definition.confirm and (slot, values[slot]) not in agreed for slot in values)
    is_second = sheet.is_finished and place in sheet.done and bool(step.action)
    return sheet.agreed.get(place) != values and (step.confirm or is_open or is_second)


async def _run_action(
    work: TurnWork, form: Form, step: Checkpoint, held: Values, actions: Mapping[str, Callback], timeout: float
) -> bool:
    """False if the checkpoint's action refused, and else True. It calls the action, if any, with the `held` values.

    The call goes into `work.calls` and its outcome into `work.said`, with "Done" after the form's last step. An action
    refuses by raising `ValueError`, whose text is told to the customer.
    """
    result = None
    if step.action:
        arguments = {form.keys[s]: _as_argument(work.ontology.slot(form.domain, s), value) for s, value in held.items()}
        work.calls.append(call := {"name": action_name(step.action), "arguments": arguments})
        try:
            async with reply_timeout(timeout):
                given = dict.fromkeys(form.keys.values()) | arguments | {"fields": dict(arguments)}
                result = await actions[step.action](given)
        except ValueError as error:
            call["error"] = str(error) or "refused"
            work.said.append(f"Sorry, I can't do that. {error}".strip())
            return False
    if step is form.steps[-1]:
        work.said.append(f"Done: {Speech(work.ontology, form.domain).details(held)}.".replace(": .", "."))
    facts = result.items() if isinstance(result, Mapping) else ()
    work.said += [result] if isinstance(result, str) else [f"The {key} is {value}." for key, value in facts]
    return True


def _as_argument(slot: Slot, value: str) -> Any:
    """The value as an action's argument: an int or float for a number or sum, a bool for a boolean, or else text."""
    if slot.kind in ("number", "money") and value.removeprefix("-").replace(".", "", 1).isdecimal():
        return float(value) if "." in value else int(value)
    return value == "yes" if slot.kind == "boolean" else value
