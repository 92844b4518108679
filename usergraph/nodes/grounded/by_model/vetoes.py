"""Why a model's draft may not be sent. Each reason is written for the model, which tries again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from usergraph.language.actions import is_look_up
from usergraph.language.derivation import derive_ontology
from usergraph.nodes.grounded.by_model.forms import Detail, Draft, Notebook
from usergraph.prompts.goals import goal_as_prose
from usergraph.reading.briefs import language_of, recites
from usergraph.reading.drafts import unknown_particulars
from usergraph.reading.plain_text import plain_text
from usergraph.reading.speakers import LIKELY, odds_of_bot
from usergraph.reading.utterances import read_message
from usergraph.schema.dialogue import Turn
from usergraph.schema.goal import Goal, Task
from usergraph.schema.ontology import Ontology, Slot
from usergraph.schema.reading import Reading
from usergraph.values.comparing import agrees, same
from usergraph.values.phrases import says, stems
from usergraph.values.text import find_quote

_SETBACKS = {"put_off", "unclear", "not_understood", "broke_down", "other_done"}
_ENDINGS = {"done", "refused", "unavailable", "handed_over", *_SETBACKS}


@dataclass
class Review:
    """A draft, held against the goal and the dialogue. `notes` already have what the draft adds to them."""

    draft: Draft
    notes: Notebook
    goal: Goal
    history: Sequence[Turn]
    ontology: Ontology
    patience: int

    def vetoes(self) -> list[str]:
        """Each reason against the draft, after its kind and a colon. None, if it may be sent."""
        if not self.draft.message.strip() or not self.notes.aims:
            return ["incomplete: write the `message` and, where none are listed yet, the `aims`."]
        checks = {
            "invented": self._invented,
            "contradicted": self._contradicted,
            "withheld": self._withheld,
            "leaving early": self._leaving_early,
            "change of role": self._change_of_role,
            "recited brief": self._recital,
        }
        return [f"{kind}: {reason}" for kind, check in checks.items() for reason in dict.fromkeys(check())]

    def _invented(self) -> Iterator[str]:
        turns = (turn.text for turn in self.history)
        own = (self._brief, *(detail.value for detail in self.notes.details), self.goal.persona or "")
        known = "\n".join([*own, *(turn.content for turn in self.goal.history), *turns])
        found = unknown_particulars(self.draft.message, known, is_english=self._is_english)
        declared = (each.value for each in self.draft.gives if each.value.lower() not in ("yes", "no"))
        for value in (
            *found,
            *(value for value in declared if not find_quote(known, value) and not says(known, value)),
        ):
            yield f'"{value}" is not in your brief, and the assistant has not said it. Say that you do not know.'

    def _contradicted(self) -> Iterator[str]:
        given = [(each.name.lower(), each.value) for each in self.draft.gives]
        read = [(value.slot, value.value) for value in self._said.values if value.role == "wish"]
        if self.draft.move == "confirm" or self._said.has("yes"):
            read += [(value.slot, value.value) for value in self._reply.values if value.role == "recap"]
        for name, value in (*given, *read):
            allowed, slot = [each.value for each in self.notes.details if each.name == name], self._slot(name)
            is_right = any(agrees(slot, value, own) for own in allowed) or find_quote(
                self.goal.description or "", value
            )
            is_put_right = (name, value) not in given and any(says(self.draft.message, own) for own in allowed)
            if allowed and not (is_right or is_put_right):
                yield f'your {name} is "{allowed[0]}", not "{value}". Keep to it, and correct the assistant.'

    def _withheld(self) -> Iterator[str]:
        read = [(value.slot, value.value) for value in self._said.values]
        told = [*read, *((each.name.lower(), each.value) for each in self.draft.gives)]
        for detail in (each for each in self.notes.details if each.only_if_asked and not self._was_asked_for(each)):
            slot = self._slot(detail.name)
            is_told = any(name == detail.name and same(slot, value, detail.value) for name, value in told)
            if is_told or says(self.draft.message, detail.value):
                yield f"the assistant has not asked for the {detail.name}. Leave it out."

    def _was_asked_for(self, detail: Detail) -> bool:
        """By the readings or, for a question that they tie to nothing, by the words that the model points to."""
        pointed = [each.asked_in for each in self.draft.gives if each.asked_in and each.value == detail.value]
        for turn, reading in ((t, t.reading) for t in self.history if t.speaker == "system" and t.reading):
            if any(value.slot == detail.name for value in reading.values) or says(plain_text(turn.text), detail.value):
                return True
            for question in reading.questions:
                is_pointed = any(
                    find_quote(question.quote, words) or find_quote(words, question.quote) for words in pointed
                )
                if (
                    detail.name in question.slots
                    or stems(detail.name) & stems(question.quote)
                    or (is_pointed and not question.slots)
                ):
                    return True
        return any(turn.speaker == "user" and says(turn.text, detail.value) for turn in self.history)

    def _leaving_early(self) -> Iterator[str]:
        statuses = [
            {each.status for each in turn.reading.outcomes}
            for turn in self.history
            if turn.reading and turn.speaker == "system"
        ]
        last, has_ended = statuses[-1] if statuses else set(), any(each & _ENDINGS for each in statuses)
        is_errand = any(task.booking or (task.intent and not is_look_up(task.intent)) for task in self.goal.tasks)
        is_waiting = "awaiting_yes" in last or (
            any(q.purpose != "offer" for q in self._reply.questions) and not has_ended
        )
        if self.draft.move not in ("goodbye", "give_up"):
            if self._said.has("leaving") and "?" not in self.draft.message and self.draft.move != "decline":
                yield "the message takes leave, and the move is no goodbye."
        elif self.notes.stalled > self.patience or "handed_over" in last:
            return
        elif is_waiting and not (last & _ENDINGS):
            yield "the assistant is waiting for your answer. Give it, and see what it does."
        elif last & _SETBACKS and sum(bool(each & _SETBACKS) for each in statuses) == 1:
            yield "it is not clear that it was done. Ask."
        elif self.draft.move == "give_up" and not has_ended:
            yield "the assistant has not turned you down. Keep trying."
        elif self.draft.move == "goodbye" and self.notes.open_aims:
            yield f"nothing that the assistant said settles this: {self.notes.open_aims[0]}."
        elif is_errand and not (has_ended or self.goal.description):
            yield "the assistant has not said that it is done."
        else:
            yield from (
                f"you have not been told the {name}." for name in self._untold() if self.draft.move == "goodbye"
            )

    def _untold(self) -> list[str]:
        """The tasks' requests that have no answer, and were not asked for twice. A refusal makes them moot."""
        readings = [(turn.speaker, turn.reading) for turn in self.history if turn.reading]
        if any(each.status in _ENDINGS - {"done"} for _, reading in readings for each in reading.outcomes):
            return []
        told = {value.slot for speaker, reading in readings if speaker == "system" for value in reading.values}
        asked = [
            slot for speaker, reading in readings if speaker == "user" for q in reading.questions for slot in q.slots
        ]
        return [
            name for task in self.goal.tasks for name in task.requests if name not in told and asked.count(name) < 2
        ]

    def _change_of_role(self) -> Iterator[str]:
        if self._is_english and (self._said.has("speaks_as_bot") or odds_of_bot(self.draft.message) > LIKELY):
            yield "that is what the assistant would say. You are the customer."

    def _recital(self) -> Iterator[str]:
        if recites(self.draft.message, f"{self._brief} {self.goal.persona or ''}".strip()):
            yield "do not read out or speak of your brief. Say only what a customer would say now."

    @cached_property
    def _brief(self) -> str:
        return goal_as_prose(self.goal, self.ontology)

    @cached_property
    def _is_english(self) -> bool:
        return not language_of(self.goal)

    @cached_property
    def _reply(self) -> Reading:
        return (self.history[-1].reading if self.history else None) or Reading()

    @cached_property
    def _as_tasks(self) -> tuple[Goal, Ontology]:
        """A goal in prose is read as one task that has its details. A sum in prose may be a limit, and is left out."""
        if self.goal.tasks:
            return self.goal, self.ontology
        details = {
            each.name: each.value
            for each in self.notes.details
            if each.name not in self.goal.facts and each.value.strip()
        }
        slots = derive_ontology([Goal(tasks=[Task(domain="matter", constraints=dict(details))])]).slots("matter")
        task = Task(domain="matter", constraints={n: v for n, v in details.items() if slots[n].kind != "money"})
        goal = self.goal.model_copy(update={"tasks": [task]})
        return goal, derive_ontology([goal])

    @cached_property
    def _said(self) -> Reading:
        return read_message(self.draft.message, self.history, *self._as_tasks) if self._is_english else Reading()

    def _slot(self, name: str) -> Slot:
        goal, ontology = self._as_tasks
        return next((ontology.slot(t.domain, name) for t in goal.tasks if name in ontology.slots(t.domain)), Slot())
