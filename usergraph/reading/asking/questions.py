"""Finding a reply's questions for one task, each with its purpose."""

from collections.abc import Iterator, Sequence

from usergraph.reading.asking import grammar
from usergraph.reading.asking.layout import Passage
from usergraph.reading.asking.names import SlotNames
from usergraph.schema.goal import Task
from usergraph.schema.reading import Outcome, Question, Reading, Signal, Value
from usergraph.values.shapes import as_boolean
from usergraph.values.text import contains_phrase

FoundItem = Question | Outcome | Signal | Value


def _is_title(passage: Passage) -> bool:
    """Whether the passage only heads a list of labelled values, as "Send a bouquet" may, and so asks for nothing."""
    is_labelled = bool(passage.items) and all(": " in item.text and "?" not in item.text for item in passage.items)
    return is_labelled and passage.text[-1:].isalnum()


class QuestionFinder:
    """Finds what a reply asks for one task, from its grammar and its lists.

    `read` has the reader's own items for the task, which decide wherever the words leave a choice.
    """

    def __init__(self, passages: Sequence[Passage], read: Reading, task: Task | None, names: SlotNames) -> None:
        """Classify each passage by its form. `read` is the reader's own reading for `task`."""
        self._passages, self._read, self._task, self._names = passages, read, task, names
        self._statuses = {outcome.status for outcome in read.outcomes}
        self._quoted, self._heard_in = [(each.quote, each) for each in read.questions], dict[str, list[Question]]()
        self._forms: list[grammar.Form] = ["statement" if _is_title(p) else self._form(p.text) for p in passages]

    def items(self) -> Iterator[FoundItem]:
        """The questions, a go-ahead as an outcome, "Anything else?" as a signal, and the facts that are read back."""
        taken: set[int] = set()
        for at, passage in enumerate(self._passages):
            if self._is_list_of_requests(at):
                taken.add(at)
                yield from (question for item in passage.items for question in self._questions_of_item(item.text))
            elif (cues := self._menu_cues(at)) is not None:
                taken |= {*cues}
                yield self._menu_question(passage, [self._passages[cue].text for cue in cues])
        for at, (passage, form) in enumerate(zip(self._passages, self._forms, strict=True)):
            if form == "courtesy":
                yield Signal(kind="offers_more", quote=passage.text)
            elif form != "statement" and at not in taken:
                yield from self._items_of_sentence(at)

    def _form(self, sentence: str) -> grammar.Form:
        """The sentence's grammatical form, corrected by what the reader found.

        A statement in which the reader found a question for a slot is a request. A demand that is no question counts
        only if the reader found one there, it ends in a colon, or it names what it wants and the reply has no outcome
        other than `awaiting_yes`.
        """
        form, heard = grammar.form_of(sentence), self._reader_questions_in(sentence)
        if form == "statement" and any(question.slots for question in heard):
            return "request"
        is_bare = form == "request" and "?" not in sentence and not (heard or sentence.endswith(":"))
        is_idle = is_bare and (self._statuses - {"awaiting_yes"} or not grammar.subjects_of(sentence))
        return "statement" if is_idle else form

    def _reader_questions_in(self, text: str) -> list[Question]:
        """The reader's questions whose quote lies within `text` or contains it."""
        if text not in self._heard_in:
            self._heard_in[text] = [each for quote, each in self._quoted if text and (quote in text or text in quote)]
        return self._heard_in[text]

    def _is_list_of_requests(self, at: int) -> bool:
        """Whether the list of the passage at index `at` has things for the customer to give, rather than options."""
        passage = self._passages[at]
        items = [item.text for item in passage.items]
        is_led = self._forms[at] == "request" and grammar.purpose_of(passage.text) != "preference"
        named = [item for item in items if self._names.named_in(item.partition(":")[0]) and ": " not in item]
        is_own = all(item.lower().startswith(("your ", "the ")) for item in items) and bool(named or is_led)
        asks = (
            sum("?" in item for item in items) * 2 >= len(items) or is_own or (is_led and len(named) * 2 >= len(items))
        )
        return bool(items) and asks and "done" not in self._statuses

    def _questions_of_item(self, text: str) -> Iterator[Question]:
        """The questions in one item of a list of requests. A bare "postcode" is read as "the postcode"."""
        is_question = "?" in text or text.lower().startswith(("your ", "the ", "which ", "what ", "how ", "a "))
        yield from self._questions_of_request(text, text if is_question else f"the {text}")

    def _menu_cues(self, at: int) -> list[int] | None:
        """The indices of the passages that ask to pick from the list of passage `at`. None if it is no menu.

        The list is empty for a menu that nothing asks about, but in whose reply the reader found options.
        """
        if len(items := self._passages[at].items) < 2:
            return None
        is_recap = any(
            contains_phrase(item.text, v.quote) for v in self._read.values if v.role == "recap" for item in items
        )
        after = range(at + 1, min(at + 3, len(self._passages)))
        cues = [
            n for n in (at, *after) if self._forms[n] == "request" or grammar.invites_a_number(self._passages[n].text)
        ]
        is_labelled = all(": " in item.text and item.number is None for item in items)
        has_options = any(value.role == "option" for value in self._read.values)
        if (is_recap or is_labelled or "done" in self._statuses) and not has_options:
            return None
        is_numbered = items[0].number is not None
        cues = [
            n for n in cues if n == at or is_numbered or not self._names.named_in(self._passages[n].text) or has_options
        ]
        if not cues and (has_options or is_numbered):
            cues = [
                n
                for n in (at, *after)
                if self._forms[n] == "yes_no" and not grammar.is_go_ahead(self._passages[n].text)
            ]
        return cues if cues or has_options else None

    def _menu_question(self, passage: Passage, cues: Sequence[str]) -> Question:
        """The choice among the passage's items. It has their numbers if one of `cues` invites a number.

        `cues` are the sentences that ask to pick from it.
        """
        options = [item.text for item in passage.items]
        asking = next((cue for cue in cues if not grammar.invites_a_number(cue)), passage.text or options[0])
        numbers = [item.number for item in passage.items if item.number is not None]
        is_invited = len(numbers) == len(options) and any(map(grammar.invites_a_number, cues))
        return self._choice_question(asking, options).model_copy(update={"numbers": numbers if is_invited else []})

    def _choice_question(self, sentence: str, options: list[str]) -> Question:
        """A choice among `options`, for the task's slots that `sentence` names, or else for its subject."""
        named = [name for name in self._names.named_in(sentence) if name not in self._names.facts]
        subject = next(iter(grammar.subjects_of(sentence)), "")
        return Question(
            quote=sentence,
            kind="choice",
            options=options,
            slots=named,
            subject="" if named else subject,
            purpose="preference",
        )

    def _items_of_sentence(self, at: int) -> Iterator[FoundItem]:
        """The items of the asking sentence at index `at`, read as a choice, a request or a yes-or-no question."""
        text, options = self._passages[at].text, grammar.options_of(self._passages[at].text)
        is_detail = any(name in self._names.facts for option in options for name in self._names.named_in(option))
        is_detail &= "your" in text.lower()
        if options and not is_detail and not grammar.is_go_ahead(text):
            yield self._choice_question(text, options)
        elif self._forms[at] == "request" or is_detail:
            yield from self._questions_of_request(text, text)
        else:
            yield from self._items_of_yes_no(at)

    def _questions_of_request(self, quote: str, request: str) -> Iterator[Question]:
        """The questions in `request`: one for the slots that it asks for, and one for each subject that is no slot.

        An either-or question that names no slot gives one choice instead.
        """
        if "?" in request and (options := grammar.options_of(request)) and not self._names.named_in(request):
            yield self._choice_question(quote, options)
            return
        subjects, names = grammar.subjects_of(request), self._names
        if request.lower().startswith("who") and (people := names.asked_by("who")):
            # "Who are the flowers for?" is not about the flowers.
            yield Question(quote=quote, slots=people)
            return
        meant = {subject: names.meant_by(subject) for subject in subjects}
        slots = [name for own in meant.values() for name in own]
        is_own = ("your" in request.lower() or "'s " in " ".join(subjects)) and not all(map(names.is_generic, subjects))
        slots = slots or ([] if is_own else names.named_in(request)) or names.asked_by(request)
        guessed = [name for question in self._reader_questions_in(quote) for name in question.slots]
        # The reader knows more ways to ask for a slot than code does, but takes any detail for one of the facts.
        guessed = [
            name for name in guessed if not (name in names.facts and subjects) and (name not in names or not slots)
        ]
        lacking = [subject for subject, own in meant.items() if not own and (len(meant) > 1 or not slots)]
        purpose = grammar.purpose_of(request)
        if slots:
            yield Question(quote=quote, slots=list(dict.fromkeys([*slots, *guessed])))
        if not slots and (guessed or not lacking):
            yield Question(quote=quote, slots=guessed, subject=next(iter(lacking), ""), purpose=purpose)
        else:
            yield from (
                Question(quote=quote, subject=each, purpose=purpose) for each in lacking if " or " not in request
            )

    def _items_of_yes_no(self, at: int) -> Iterator[FoundItem]:
        """The items of the yes-or-no question at index `at`, if it has any.

        A go-ahead is an `awaiting_yes` outcome. Any other is a question with its slots or its purpose, after the values
        of any facts that it reads back.
        """
        text, task, names = self._passages[at].text, self._task, self._names
        before = self._passages[at - 1] if at else Passage("")
        earlier = self._passages[at - 2].text if at > 1 and not before.items else ""
        context, asked = f"{before.text} {text}", Question(quote=text, kind="yes_no")
        flags = [name for name in names.named_in(text) if as_boolean(names.wanted.get(name, ""))]
        flags += [name for question in self._reader_questions_in(text) for name in question.slots if name not in names]
        is_of_task = any(contains_phrase(context, value) for value in names.wanted.values() if len(value) > 1) or bool(
            before.items
        )
        if flags:
            yield asked.model_copy(update={"slots": flags})
        elif not is_of_task and not grammar.is_go_ahead(text) and (read := self._facts_read_back(context, text)):
            yield from read
            yield asked.model_copy(update={"purpose": "read_back", "slots": [value.slot for value in read]})
        elif self._offers_an_extra(text, f"{earlier} {context}", is_of_task=is_of_task):
            yield asked.model_copy(update={"purpose": "offer"})
        elif text.lower().startswith("any") and task:
            yield asked.model_copy(update={"purpose": "screening"})
        elif grammar.is_go_ahead(text) or grammar.asks_if_right(text) or grammar.is_offering(text) or is_of_task:
            yield Outcome(quote=text, status="awaiting_yes")
        elif task and not self._read.has("offers_booking"):
            yield asked.model_copy(update={"purpose": "screening" if grammar.expects_a_no(text) else "about_customer"})

    def _facts_read_back(self, context: str, question: str) -> list[Value]:
        """The customer's facts that `context` reads back, as recap values.

        These are the wrong ones if there are any, or else all of them if `question` asks whether they are right.
        """
        if grammar.mentions_extra(question):
            return []
        found = dict(self._names.read_back(context))
        stated = {v.slot: v.quote for v in self._read.values if v.slot in self._names.facts and v.quote in context}
        found = {name: quote for name, quote in stated.items() if name in self._names.named_in(context)} | found
        wrong = {name: value for name, value in found.items() if value != self._names.facts[name]}
        found = wrong or (found if grammar.asks_if_right(question) else {})
        return [Value(slot=name, value=value, role="recap", quote=value) for name, value in found.items()]

    def _offers_an_extra(self, text: str, context: str, *, is_of_task: bool) -> bool:
        """Whether the question `text` offers something on top of the task, rather than asking to go ahead with it."""
        task = self._task
        if grammar.is_go_ahead(text) or (task and any(contains_phrase(text, name) for name in task.requests)):
            return False
        if (
            any(contains_phrase(text, value) for value in self._names.wanted.values() if len(value) > 2)
            and "done" not in self._statuses
        ):
            return False
        intent = task.intent or "" if task else ""
        is_marked = grammar.mentions_extra(text, intent) or (not is_of_task and grammar.mentions_extra(context, intent))
        is_awaited = "awaiting_yes" in self._statuses or self._read.has("offers_booking")
        if grammar.mentions_extra(text, intent) and not self._read.has("offers_booking"):
            return True
        is_instead = any(value.slot in self._names.wanted and value.quote in text for value in self._read.values)
        return grammar.is_offering(text) and (is_marked or not (is_awaited or is_of_task or is_instead))
