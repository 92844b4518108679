"""Entering what the customer has said into the forms."""

from usergraph.agents.speech import ANYTHING_ELSE, GOODBYE, Speech
from usergraph.agents.worksheet.form import Form
from usergraph.agents.worksheet.work import WHAT_TO_CHANGE, FormProgress, TurnWork
from usergraph.schema.act import Act
from usergraph.schema.dialogue import DONT_CARE
from usergraph.schema.ontology import Slot
from usergraph.values.comparing import same_value
from usergraph.values.index import as_listed
from usergraph.values.mentions import is_spottable, values_in
from usergraph.values.shapes import as_amount, as_date


def apply_updates(work: TurnWork) -> None:
    """Apply the turn's acts to the sheets: drop forms, withdraw and enter values, and record a yes or a no.

    A sheet is one form's `FormProgress`. A yes or a no answers `work.memory.pending`, which is cleared either way.
    Neither counts in a turn that changes something.
    """
    seen = set[tuple[str, str]]()
    for act in (act for act in work.heard if act.intent == "drop" and act.domain in work.memory.sheets):
        is_finished, work.has_changed = work.memory.sheets.pop(act.domain).is_finished, True
        work.said.append("That went through already, and stands." if is_finished else f"Okay, no {act.domain}.")
    for act in (act for act in work.heard if act.domain in work.forms and act.intent != "drop"):
        sheet, form = _activate_sheet(work, act.domain), work.forms[act.domain]
        sheet.is_started |= act.intent == "book" or (not form.knowledge and act.intent == "inform")
        if act.intent == "reject":
            _withdraw(work, sheet, act)
        elif act.intent == "about":
            # Until the form is started, to ask about a thing is to pick it.
            if form.knowledge and act.slot in form.knowledge.columns and not sheet.is_started:
                _enter_value(work, form, sheet, act.slot, act.value)
        elif act.intent == "inform" and act.value and (act.domain, act.slot) not in seen:
            seen.add((act.domain, act.slot))
            _enter_value(work, form, sheet, act.slot, act.value)
    pending, work.memory.pending = work.memory.pending, None
    # A yes counts for exactly what was read back, and not beside a change. Beside a question, it takes a model to tell
    # that the yes does not depend on the answer.
    if pending and "affirm" in work.intents and not work.has_changed and work.intents.isdisjoint({"deny"}):
        sheet = work.memory.sheets[pending[0]]
        if pending[1] < 0:
            sheet.is_started = True
        elif "request" not in work.intents or "consent" in work.intents:
            sheet.agreed[pending[1]] = pending[2]
    elif pending and "deny" in work.intents and not work.has_changed and "request" not in work.intents:
        work.is_stuck = "another" not in work.intents
        work.said += [
            GOODBYE if "bye" in work.intents else WHAT_TO_CHANGE if pending[1] >= 0 else ANYTHING_ELSE
        ] * work.is_stuck


def _activate_sheet(work: TurnWork, domain: str) -> FormProgress:
    """The domain's sheet, created if need be, and moved to the end of the sheets as the most recent."""
    work.memory.sheets[domain] = work.memory.sheets.pop(domain, FormProgress())
    return work.memory.sheets[domain]


def _withdraw(work: TurnWork, sheet: FormProgress, act: Act) -> None:
    """Remove the rejected value from the sheet's values and wishes, and note the change in `work`."""
    for held in (sheet.values, sheet.wishes):
        if act.slot in held and same_value(work.ontology.slot(act.domain, act.slot), held[act.slot], act.value):
            work.has_changed = bool(held.pop(act.slot))
            work.searched |= {act.domain} if held is sheet.wishes else set()


def _enter_value(work: TurnWork, form: Form, sheet: FormProgress, slot: str, given: str) -> None:
    """Store `given` in the sheet, as a wish if the slot is a column of the knowledge base and else as a field's value.

    A field's invalid value, or `dontcare` for a required one, is refused in the reply; an unrecognised wish is stored
    as given. An unknown slot is ignored. A new wish for `name` drops the wishes of earlier turns, and any other new
    wish drops an earlier `name`.
    """
    definition, speech = work.ontology.slot(form.domain, slot), Speech(work.ontology, form.domain)
    is_wish = form.knowledge is not None and slot in form.knowledge.columns
    if not (is_wish or slot in form.blanks):
        return
    if given == DONT_CARE and not is_wish and form.blanks[slot].definition.required:
        work.said += [f"Sorry, the {speech.name(slot)} is needed."] * (slot not in sheet.values)
        return
    value = (
        given
        if given == DONT_CARE
        else _canonical_value(work, form.domain, slot, definition, given) or (is_wish and given)
    )
    held = sheet.wishes if is_wish else sheet.values
    if not is_wish and form.blanks[slot].definition.type in ("int", "integer") and "." in (value or ""):
        value = False
    if not value:
        work.said.append(f"Sorry, that will not do for the {speech.name(slot)}.")
    elif slot == "name" and is_wish and same_value(definition, sheet.values.get(slot, ""), value):
        return
    elif slot not in held or not same_value(definition, held[slot], value):
        if slot in held and not is_wish and value != DONT_CARE:
            work.said.append(f"Okay, {speech.details({slot: value})}.")
        if is_wish:
            # A name replaces the earlier wishes, and another wish replaces an earlier name.
            held = sheet.wishes = {s: v for s, v in held.items() if "name" not in (s, slot) or _is_informed(work, s)}
            work.searched.add(form.domain)
            sheet.limits = [] if slot == "name" else [limit for limit in sheet.limits if limit.column != slot]
            sheet.ranking = None if slot == "name" else sheet.ranking
        held[slot], work.has_changed = value, True
        sheet.is_started |= not is_wish
    elif is_wish and not sheet.is_started:
        work.searched.add(form.domain)


def _is_informed(work: TurnWork, slot: str) -> bool:
    """Whether this turn has an `inform` for the slot."""
    return any(act.slot == slot and act.intent == "inform" for act in work.heard)


def _canonical_value(work: TurnWork, domain: str, name: str, slot: Slot, value: str) -> str | None:
    """`value` in the slot's canonical spelling, or None if it is not a valid value of the slot.

    Free text is always valid, and comes back unchanged.
    """
    if slot.kind == "boolean":
        return {"yes": "yes", "true": "yes", "no": "no", "false": "no"}.get(value.lower())
    if not is_spottable(slot):
        return value
    found = values_in(value, domain, name, work.ontology)
    read = next(filter(None, found), value if slot.values or (slot.kind == "date" and as_date(value)) else None)
    if read and slot.values:
        return as_listed(slot, read)
    if read and slot.kind == "money":
        return as_amount(read) or read
    return read and (read.upper() if slot.kind == "code" else read)
