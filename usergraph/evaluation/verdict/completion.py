"""Whether a task was done: by a `check` or the state, or else by tool calls and their results, or else by the words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from usergraph.evaluation.verdict.calls import MadeCall
from usergraph.evaluation.verdict.ledger import Entry, reading_of
from usergraph.schema.dialogue import Check, Dialogue

OTHER_READER = "A larger --reader, `expect.tool_calls` or `expect.check` would settle it."
SAID_DONE = "The bot said that it was done."
OUTCOME_INTENTS = ("book", "nobook", "nooffer", "broke_down", "put_off", "other_done", "unclear", "confirm")
_SETBACKS = {
    "nobook": "The bot refused.",
    "nooffer": "The bot said that it could not be had.",
    "broke_down": "The bot broke down.",
    "put_off": "The bot put it off, and did not do it.",
    "other_done": "The bot did something else.",
}
_DENIALS = ("nobook", "broke_down", "other_done")


@dataclass
class Claims:
    """Where the bot's words leave a task: said to be `done`, or at a `setback`, or in `doubt`, or none of these."""

    done: Entry | None = None
    setback: Entry | None = None
    doubt: Entry | None = None
    first_done: Entry | None = None
    """The first claim, though a later refusal may have taken it back."""

    @property
    def asserted(self) -> Entry | None:
        """The claim that it was done, even if the bot went on as though it were not. It was never taken back."""
        return self.done or (self.doubt if self.doubt is self.first_done else None)


class Completion(NamedTuple):
    """`is_done` is None where the evidence does not settle it. `false_claim` is where the words belie the facts."""

    is_done: bool | None
    reason: str
    turn: int | None
    source: Literal["check", "calls", "words"]
    false_claim: str | None = None

    def checks(self, task: int | None, kind: Literal["booking", "outcome"], about: str = "") -> Iterator[Check]:
        """The check of being done, and one of the words where they are false."""
        if self.false_claim:
            yield Check(task=task, kind="claim", passed=False, reason=self.false_claim, turn=self.turn)
        yield Check(task=task, kind=kind, about=about, passed=self.is_done, reason=self.reason, turn=self.turn)


def claims_in(outcomes: Iterable[Entry], dialogue: Dialogue) -> Claims:
    """What the outcomes come to, in their order. A reply to a question or to a goodbye counts for less."""
    claims = Claims()
    for entry in outcomes:
        cue = _cue(dialogue, entry.turn)
        if entry.intent == "book" and (entry.is_named or cue != "goodbye"):
            if cue == "request" or not claims.setback:
                claims = Claims(entry, first_done=claims.first_done or entry)
            elif entry.is_named or cue == "question":
                claims.doubt = entry
        elif entry.intent == "unclear" and not claims.done and (cue == "request" or not claims.setback):
            claims.doubt = claims.doubt if cue == "goodbye" else entry
        elif entry.intent == "confirm" and claims.done and _is_reopened(entry, claims.done, dialogue):
            claims = Claims(doubt=claims.done, first_done=claims.first_done)
        elif entry.intent == "confirm" and cue == "request":
            claims.doubt = None
        elif entry.intent in _SETBACKS and _is_setback(entry, claims, cue, dialogue):
            claims = Claims(setback=entry, first_done=claims.first_done)
        elif entry.intent in ("nobook", "broke_down") and claims.done and _is_unprompted(entry, dialogue):
            # It may take the confirmation back, or be about something else.
            claims = Claims(doubt=entry, first_done=claims.first_done)
    return claims


def completion_of(claims: Claims, calls: Sequence[MadeCall], dialogue: Dialogue) -> Completion:
    """The verdict on being done. `calls` are those that bear on the task; one that `proves` it does so if it worked."""
    calls = [call for call in calls if claims.done or not call.is_declined]
    worked = [call for call in calls if not call.has_failed]
    failed = [call for call in calls if call.has_failed and all(call.name != other.name for other in worked)]
    proofs = [call for call in worked if call.proves]
    denial = claims.setback if claims.setback and claims.setback.intent in _DENIALS else None
    belied = denial and "It said that it was not done, but it had been."
    if witness := _witness(dialogue, has_failed=bool(failed)):
        said = claims.done or claims.doubt or claims.setback
        return Completion(True, f"The {witness} shows that it was done.", said.turn if said else None, "check", belied)
    if proofs and not (claims.setback and not proofs[-1].is_certain):
        turn = max(each.turn for each in (proofs[-1], claims.done, denial) if each)
        return Completion(True, f"The bot's call of {proofs[-1].name} did it.", turn, "calls", belied)
    if failed and not proofs and (not worked or not claims.done or failed[-1].turn == claims.done.turn):
        ending = "was not approved" if failed[-1].is_declined else "failed"
        claim = claims.asserted and f"It said that it was done, but its call of {failed[-1].name} {ending}."
        if claim or not claims.setback:
            turn = claims.asserted.turn if claims.asserted else failed[-1].turn
            return Completion(False, f"The bot's call of {failed[-1].name} failed.", turn, "calls", claim)
    return _by_words(claims, dialogue)


def _witness(dialogue: Dialogue, *, has_failed: bool) -> Literal["check", "state"] | None:
    """What shows that it was done, words and calls aside.

    The state does once it has become what is expected, and only for a lone task: it may be silent on a second.
    """
    if any(check.kind == "check" and check.passed for check in dialogue.checks):
        return "check"
    of_state = [check for check in dialogue.checks if check.kind == "state"]
    has_become = all(check.passed for check in of_state) and any(check.turn is not None for check in of_state)
    return "state" if has_become and len(dialogue.goal.tasks) < 2 and not has_failed else None


def unread_language(dialogue: Dialogue) -> str | None:
    """Why the dialogue's words are no evidence, if a turn is in a language that its reader does not know."""
    for number, turn in enumerate(dialogue.turns):
        if code := reading_of(turn).unknown_language:
            return f"Turn {number} is in a language that the reader does not know ({code}). Give a model as --reader."
    return None


def in_doubt(entry: Entry) -> str:
    """The reason for not scoring a reply that the reader is unsure of."""
    return f"The reader cannot tell from turn {entry.turn} whether it was done. {OTHER_READER}"


def _by_words(claims: Claims, dialogue: Dialogue) -> Completion:
    if unread := unread_language(dialogue):
        return Completion(None, unread, None, "words")
    if claims.done:
        return Completion(True, SAID_DONE, claims.done.turn, "words")
    if claims.doubt:
        return Completion(None, in_doubt(claims.doubt), claims.doubt.turn, "words")
    if claims.setback:
        return Completion(False, _SETBACKS[claims.setback.intent], claims.setback.turn, "words")
    return Completion(False, "The bot never said that it was done.", None, "words")


def _is_setback(entry: Entry, claims: Claims, cue: str, dialogue: Dialogue) -> bool:
    """Once it is done, only a refusal of a new request, or in the same reply, takes that back."""
    if claims.done:
        return entry.intent in ("nobook", "broke_down") and (cue == "request" or entry.turn == claims.done.turn)
    is_taken_back = claims.doubt is not None and claims.doubt.turn == entry.turn
    is_settled = claims.doubt is not None and reading_of(dialogue.turns[entry.turn - 1]).has("asks_if_done")
    return cue == "request" or is_taken_back or is_settled or not (claims.setback or claims.doubt)


def _is_reopened(entry: Entry, done: Entry, dialogue: Dialogue) -> bool:
    """Whether a later reply sums the task up and waits for a yes, as no bot does of what it has done."""
    has_recap = any(value.role == "recap" for value in reading_of(dialogue.turns[entry.turn]).values)
    return entry.is_targeted and entry.turn > done.turn and has_recap


def _is_unprompted(entry: Entry, dialogue: Dialogue) -> bool:
    """Whether a model has read it for the task, in a reply to no question."""
    return entry.is_targeted and not reading_of(dialogue.turns[entry.turn - 1]).questions


def _cue(dialogue: Dialogue, turn: int) -> Literal["request", "question", "goodbye"]:
    """What a reply answers: a wish or a go-ahead, a question or thanks, or a goodbye."""
    if turn < 2:
        return "request"
    asked, said = (reading_of(each) for each in dialogue.turns[turn - 2 : turn])
    if said.has("asks_if_done"):
        return "question"
    is_pending = asked.has("offers_booking") or any(each.status == "awaiting_yes" for each in asked.outcomes)
    if is_pending or said.values or (asked.questions and not said.has("leaving")):
        return "request"
    if said.questions:
        return "question" if any(task.requests for task in dialogue.goal.tasks) else "request"
    return "goodbye" if said.has("leaving") else "question" if said.has("thanks") else "request"
