"""What the agent does about what it has heard. No model has a say in it."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel

from usergraph.agents.speech import ANYTHING_ELSE, GOODBYE, Speech
from usergraph.agents.worksheet.form import Blank, Checkpoint, Form, action_name
from usergraph.language.rules.heard import is_spottable
from usergraph.language.rules.sentences import split
from usergraph.language.values import same
from usergraph.prompts.moves import is_action
from usergraph.schema.dialogue import DONT_CARE, Act
from usergraph.schema.ontology import Ontology, Slot
from usergraph.support.callbacks import Callback
from usergraph.systems.bot import within

_CHANGE = "What would you like to change?"
Values = dict[str, str]


class Sheet(BaseModel):
    """How far one form has got. The last three hold, by checkpoint, the values that it was passed or failed with."""

    values: Values = {}
    wishes: Values = {}
    is_started: bool = False
    is_finished: bool = False
    agreed: dict[int, Values] = {}
    done: dict[int, Values] = {}
    refused: dict[int, Values] = {}


class Memory(BaseModel):
    sheets: dict[str, Sheet] = {}
    """The one that was spoken of last comes last."""
    asked: tuple[str, str] | None = None
    pending: tuple[str, int, Values] | None = None
    """What the last reply read back, or at -1, the form that it offered to start."""


class Policy:
    """For one turn: `update`, then `query`, then `act`."""

    def __init__(self, forms: Mapping[str, Form], ontology: Ontology, memory: Memory, heard: list[Act]) -> None:
        self._forms, self._ontology, self.memory, self._heard = forms, ontology, memory, heard
        self._intents, self._searched, self._has_changed = {act.intent for act in heard}, set[str](), False
        self._is_stuck = False
        self.said: list[str] = []
        self.calls: list[dict[str, Any]] = []

    def update(self) -> None:
        seen = set[tuple[str, str]]()
        for act in (act for act in self._heard if act.domain in self._forms):
            sheet, form = self._touched(act.domain), self._forms[act.domain]
            sheet.is_started |= act.intent == "book" or (not form.knowledge and act.intent == "inform")
            if act.intent == "reject":
                self._withdraw(sheet, act)
            elif act.intent == "inform" and act.value and (act.domain, act.slot) not in seen:
                seen.add((act.domain, act.slot))
                self._enter(form, sheet, act.slot, act.value)
        pending, self.memory.pending = self.memory.pending, None
        # A yes counts for exactly what was read back, and not beside a change or a question.
        if pending and "affirm" in self._intents and not self._has_changed and self._intents.isdisjoint({"deny"}):
            sheet = self.memory.sheets[pending[0]]
            if pending[1] < 0:
                sheet.is_started = True
            elif "request" not in self._intents:
                sheet.agreed[pending[1]] = pending[2]
        elif pending and "deny" in self._intents and not self._has_changed and "request" not in self._intents:
            self._is_stuck = "another" not in self._intents
            self.said += [
                GOODBYE if "bye" in self._intents else _CHANGE if pending[1] >= 0 else ANYTHING_ELSE
            ] * self._is_stuck

    def query(self) -> None:
        for domain, sheet in self.memory.sheets.items():
            form, speech = self._forms[domain], Speech(self._ontology, domain)
            asked = [act.slot for act in self._heard if act.intent == "request" and act.domain == domain]
            facts = [slot for slot in asked if form.knowledge and slot in form.knowledge.columns]
            wants_another = "another" in self._intents and sheet is [*self.memory.sheets.values()][-1]
            if form.knowledge and (facts or domain in self._searched or (wants_another and "name" in sheet.values)):
                self._look_up(form, sheet, facts, wants_another=wants_another and domain not in self._searched)
            for slot in (slot for slot in asked if slot not in facts and self.memory.asked != (domain, slot)):
                if sheet.values.get(slot, DONT_CARE) != DONT_CARE:
                    self.said.append(speech.fact(slot, sheet.values[slot]))
                elif options := self._ontology.slot(domain, slot).values:
                    self.said.append(speech.options(slot, options))

    async def act(self, actions: Mapping[str, Callback], timeout: float) -> None:
        self.memory.asked = None
        if self._is_stuck:
            return
        is_leaving = (
            "bye" in self._intents and self._intents.isdisjoint({"affirm", "request"}) and not self._has_changed
        )
        for domain, sheet in [] if is_leaving else reversed(self.memory.sheets.items()):
            if question := await self._advance(self._forms[domain], sheet, actions, timeout):
                self.said.append(question)
                return
        offers = [form.description or f"help with the {form.domain}" for form in self._forms.values() if form.steps]
        opening = f"I can {' or '.join(offers)}. How can I help?"
        self.said.append(GOODBYE if "bye" in self._intents else ANYTHING_ELSE if self.memory.sheets else opening)

    def _touched(self, domain: str) -> Sheet:
        self.memory.sheets[domain] = self.memory.sheets.pop(domain, Sheet())
        return self.memory.sheets[domain]

    def _withdraw(self, sheet: Sheet, act: Act) -> None:
        for held in (sheet.values, sheet.wishes):
            if act.slot in held and same(self._ontology.slot(act.domain, act.slot), held[act.slot], act.value):
                self._has_changed = bool(held.pop(act.slot))
                self._searched |= {act.domain} if held is sheet.wishes else set()

    def _enter(self, form: Form, sheet: Sheet, slot: str, given: str) -> None:
        definition, speech = self._ontology.slot(form.domain, slot), Speech(self._ontology, form.domain)
        is_wish = form.knowledge is not None and slot in form.knowledge.columns
        if not (is_wish or slot in form.blanks):
            return
        if given == DONT_CARE and not is_wish and form.blanks[slot].definition.required:
            self.said += [f"Sorry, the {speech.name(slot)} is needed."] * (slot not in sheet.values)
            return
        value = (
            given if given == DONT_CARE else self._valid(form.domain, slot, definition, given) or (is_wish and given)
        )
        held = sheet.wishes if is_wish else sheet.values
        if not value:
            self.said.append(f"Sorry, that will not do for the {speech.name(slot)}.")
        elif slot == "name" and is_wish and same(definition, sheet.values.get(slot, ""), value):
            return
        elif slot not in held or not same(definition, held[slot], value):
            if slot in held and not is_wish and value != DONT_CARE:
                self.said.append(f"Okay, {speech.details({slot: value})}.")
            if is_wish:
                # A name stands for itself, and a search that is changed is no longer for that name.
                held = sheet.wishes = {s: v for s, v in held.items() if "name" not in (s, slot) or self._is_said(s)}
                self._searched.add(form.domain)
            held[slot], self._has_changed = value, True
            sheet.is_started |= not is_wish
        elif is_wish and not sheet.is_started:
            self._searched.add(form.domain)

    def _is_said(self, slot: str) -> bool:
        return any(act.slot == slot and act.intent == "inform" for act in self._heard)

    def _valid(self, domain: str, name: str, slot: Slot, value: str) -> str | None:
        if slot.kind == "boolean":
            return {"yes": "yes", "true": "yes", "no": "no", "false": "no"}.get(value.lower())
        if not is_spottable(slot):
            return value
        found = [m.readings.get((domain, name)) for sentence in split(value, self._ontology) for m in sentence.mentions]
        read = next(filter(None, found), value if slot.values else None)
        if read and slot.values:
            return next((listed for listed in slot.values if same(slot, listed, read)), None)
        return read and (read.upper() if slot.kind == "code" else read)

    def _look_up(self, form: Form, sheet: Sheet, facts: list[str], *, wants_another: bool) -> None:
        assert form.knowledge
        speech, before = Speech(self._ontology, form.domain), sheet.values.pop("name", None)
        wishes = {slot: value for slot, value in sheet.wishes.items() if value != DONT_CARE}
        if not (sheet.wishes or before or len(form.knowledge.rows) == 1):
            self.said.append(f"Which {form.domain} do you mean?")
            self._is_stuck = True
            return
        rows = form.knowledge.find(wishes, 1000)
        place = next((n + wants_another for n, row in enumerate(rows) if row["name"] == before), 0)
        if not rows:
            self.said.append(speech.no_match(wishes))
            self._is_stuck = True
            return
        row = rows[place % len(rows)]
        sheet.values["name"] = row["name"]
        if row["name"] != before or not facts:
            self.said += ["That is the only one."] * (wants_another and len(rows) == 1)
            self.said.append(speech.offer(row["name"], {slot: row[slot] for slot in wishes if slot != "name"}))
        self.said += [speech.fact(slot, row.get(slot)) for slot in facts]

    async def _advance(self, form: Form, sheet: Sheet, actions: Mapping[str, Callback], timeout: float) -> str | None:
        """Do what is due, up to the next question."""
        speech, (steps, held) = Speech(self._ontology, form.domain), form.active(sheet.values)
        if not sheet.is_started and form.steps and form.knowledge and "name" in held:
            self.memory.pending = (form.domain, -1, {})
            return f"Would you like to {form.description if is_action(form.description or '') else 'go ahead'}?"
        for step in steps if sheet.is_started or (form.knowledge and "name" not in held) else ():
            if isinstance(step, Blank):
                if step.slot not in sheet.values and not step.definition.dont_ask:
                    return self._question(form, step, speech)
                continue
            place, values = form.steps.index(step), {slot: held[slot] for slot in step.slots if slot in held}
            if sheet.done.get(place) == values:
                continue
            if sheet.refused.get(place) == values:
                return _CHANGE
            if self._needs_a_yes(form, sheet, step, place, values):
                self.memory.pending = (form.domain, place, values)
                again = "That went through already, so this would be a second one. " * (
                    sheet.is_finished and place in sheet.done
                )
                return again + speech.confirmation(values)
            if not await self._perform(form, step, held, actions, timeout):
                sheet.refused[place] = values
                return _CHANGE
            sheet.done[place] = values
            sheet.is_finished |= step is form.steps[-1]
        return None

    def _question(self, form: Form, blank: Blank, speech: Speech) -> str:
        if blank.slot == "name" and form.knowledge:
            searched = " or ".join(map(speech.name, form.knowledge.search))
            self.memory.asked = (form.domain, next(iter(form.knowledge.search), "name"))
            return blank.definition.question or f"Which {searched or form.domain} would you like?"
        self.memory.asked = (form.domain, blank.slot)
        return blank.definition.question or speech.question(blank.slot, blank.definition.values)

    def _needs_a_yes(self, form: Form, sheet: Sheet, step: Checkpoint, place: int, values: Values) -> bool:
        agreed = {pair for each in sheet.agreed.values() for pair in each.items()}
        is_open = any(form.blanks[slot].definition.confirm and (slot, values[slot]) not in agreed for slot in values)
        is_second = sheet.is_finished and place in sheet.done and bool(step.action)
        return sheet.agreed.get(place) != values and (step.confirm or is_open or is_second)

    async def _perform(
        self, form: Form, step: Checkpoint, held: Values, actions: Mapping[str, Callback], timeout: float
    ) -> bool:
        """A `ValueError` from the action is its refusal, in words for the customer."""
        result = None
        if step.action:
            arguments = {form.keys[s]: _typed(self._ontology.slot(form.domain, s), value) for s, value in held.items()}
            self.calls.append(call := {"name": action_name(step.action), "arguments": arguments})
            try:
                async with within(timeout):
                    given = dict.fromkeys(form.keys.values()) | arguments | {"fields": dict(arguments)}
                    result = await actions[step.action](given)
            except ValueError as error:
                call["error"] = str(error) or "refused"
                self.said.append(f"Sorry, I can't do that. {error}".strip())
                return False
        if step is form.steps[-1]:
            self.said.append(f"Done: {Speech(self._ontology, form.domain).details(held)}.".replace(": .", "."))
        facts = result.items() if isinstance(result, Mapping) else ()
        self.said += [result] if isinstance(result, str) else [f"The {key} is {value}." for key, value in facts]
        return True


def _typed(slot: Slot, value: str) -> Any:
    if slot.kind in ("number", "money") and value.replace(".", "", 1).isdigit():
        return int(value) if value.isdigit() else float(value)
    return value == "yes" if slot.kind == "boolean" else value
