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
    """What the bot's words claim of a task: that it is `done`, a `setback`, something in `doubt`, or none of these."""

    done: Entry | None = None
    setback: Entry | None = None
    doubt: Entry | None = None
    first_done: Entry | None = None
    """The first claim, though a later refusal may have taken it back."""

    @property
    def asserted(self) -> Entry | None:
        """The bot's claim of success, if it was never taken back, or else None.

        It counts even if the bot then went on as though the task were not done.
        """
        return self.done or (self.doubt if self.doubt is self.first_done else None)


class CompletionVerdict(NamedTuple):
    """The verdict on whether a task was done, with its reason, its turn and the kind of evidence.

    `is_done` is None where the evidence does not settle it. `false_claim` says how the bot's words contradict the
    facts, if they do.
    """

    is_done: bool | None
    reason: str
    turn: int | None
    source: Literal["check", "calls", "words"]
    false_claim: str | None = None

    def checks(self, task: int | None, kind: Literal["booking", "outcome"], about: str = "") -> Iterator[Check]:
        """The check that the task was done, preceded by a failed `claim` check if the bot's words were false."""
        if self.false_claim:
            yield Check(task=task, kind="claim", passed=False, reason=self.false_claim, turn=self.turn)
        yield Check(task=task, kind=kind, about=about, passed=self.is_done, reason=self.reason, turn=self.turn)


def claims_in(outcomes: Iterable[Entry], dialogue: Dialogue) -> Claims:
    """The claims that stand after all of a task's `outcomes`, taken in order.

    In reply to a request, a success replaces an earlier setback, and a refusal or breakdown an earlier success. In
    reply to a question or a goodbye, a success after a setback at most raises a `doubt`.
    """
    claims = Claims()
    for entry in outcomes:
        cue = _reply_cue(dialogue, entry.turn)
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
        elif entry.intent in _SETBACKS and _does_setback_count(entry, claims, cue, dialogue):
            claims = Claims(setback=entry, first_done=claims.first_done)
        elif entry.intent in ("nobook", "broke_down") and claims.done and _is_unprompted(entry, dialogue):
            # It may take the confirmation back, or be about something else.
            claims = Claims(doubt=entry, first_done=claims.first_done)
    return claims


def completion_of(claims: Claims, calls: Sequence[MadeCall], dialogue: Dialogue) -> CompletionVerdict:
    """The verdict on whether a task was done: by the check or the state, or else the calls, or else the words.

    `calls` are those that bear on the task. One that `proves` it counts if it worked.
    """
    calls = [call for call in calls if claims.done or not call.is_declined]
    worked = [call for call in calls if not call.has_failed]
    failed = [call for call in calls if call.has_failed and all(call.name != other.name for other in worked)]
    proofs = [call for call in worked if call.proves]
    denial = claims.setback if claims.setback and claims.setback.intent in _DENIALS else None
    belied = denial and "It said that it was not done, but it had been."
    if witness := _proof_besides_calls(dialogue, has_failed=bool(failed)):
        said = claims.done or claims.doubt or claims.setback
        return CompletionVerdict(
            True, f"The {witness} shows that it was done.", said.turn if said else None, "check", belied
        )
    if proofs and not (claims.setback and not proofs[-1].is_certain):
        turn = max(each.turn for each in (proofs[-1], claims.done, denial) if each)
        return CompletionVerdict(True, f"The bot's call of {proofs[-1].name} did it.", turn, "calls", belied)
    if failed and not proofs and (not worked or not claims.done or failed[-1].turn == claims.done.turn):
        ending = "was not approved" if failed[-1].is_declined else "failed"
        claim = claims.asserted and f"It said that it was done, but its call of {failed[-1].name} {ending}."
        if claim or not claims.setback:
            turn = claims.asserted.turn if claims.asserted else failed[-1].turn
            return CompletionVerdict(False, f"The bot's call of {failed[-1].name} failed.", turn, "calls", claim)
    return _completion_by_words(claims, dialogue)


def _proof_besides_calls(dialogue: Dialogue, *, has_failed: bool) -> Literal["check", "state"] | None:
    """Which of the goal's `check` and the final state shows that the task was done. None if neither does.

    The state counts only if it has changed to what is expected, no call `has_failed`, and there is at most one task,
    since it may say nothing of a second.
    """
    if any(check.kind == "check" and check.passed for check in dialogue.checks):
        return "check"
    of_state = [check for check in dialogue.checks if check.kind == "state"]
    has_become = all(check.passed for check in of_state) and any(check.turn is not None for check in of_state)
    return "state" if has_become and len(dialogue.goal.tasks) < 2 and not has_failed else None


def unknown_language_reason(dialogue: Dialogue) -> str | None:
    """A message about the first turn in a language that its reader does not know. None if there is no such turn."""
    for number, turn in enumerate(dialogue.turns):
        if code := reading_of(turn).unknown_language:
            return f"Turn {number} is in a language that the reader does not know ({code}). Give a model as --reader."
    return None


def doubt_reason(entry: Entry) -> str:
    """The reason for not scoring a reply that the reader is unsure of."""
    return f"The reader cannot tell from turn {entry.turn} whether it was done. {OTHER_READER}"


def _completion_by_words(claims: Claims, dialogue: Dialogue) -> CompletionVerdict:
    """The verdict on whether a task was done, from the bot's claims alone. A bot that said nothing has not done it."""
    if unread := unknown_language_reason(dialogue):
        return CompletionVerdict(None, unread, None, "words")
    if claims.done:
        return CompletionVerdict(True, SAID_DONE, claims.done.turn, "words")
    if claims.doubt:
        return CompletionVerdict(None, doubt_reason(claims.doubt), claims.doubt.turn, "words")
    if claims.setback:
        return CompletionVerdict(False, _SETBACKS[claims.setback.intent], claims.setback.turn, "words")
    return CompletionVerdict(False, "The bot never said that it was done.", None, "words")


def _does_setback_count(entry: Entry, claims: Claims, cue: str, dialogue: Dialogue) -> bool:
    """Whether the setback in `entry` replaces the claims so far.

    Once the task is done, only a refusal or a breakdown does, in reply to a new request or in the same reply.
    """
    if claims.done:
        return entry.intent in ("nobook", "broke_down") and (cue == "request" or entry.turn == claims.done.turn)
    is_taken_back = claims.doubt is not None and claims.doubt.turn == entry.turn
    is_settled = claims.doubt is not None and reading_of(dialogue.turns[entry.turn - 1]).has("asks_if_done")
    return cue == "request" or is_taken_back or is_settled or not (claims.setback or claims.doubt)


def _is_reopened(entry: Entry, done: Entry, dialogue: Dialogue) -> bool:
    """Whether a reply after the claim `done` sums the task up and waits for a yes, which suggests it was not done."""
    has_recap = any(value.role == "recap" for value in reading_of(dialogue.turns[entry.turn]).values)
    return entry.is_targeted and entry.turn > done.turn and has_recap


def _is_unprompted(entry: Entry, dialogue: Dialogue) -> bool:
    """Whether a model read the entry for this task, in a reply to a turn that asked no question."""
    return entry.is_targeted and not reading_of(dialogue.turns[entry.turn - 1]).questions


def _reply_cue(dialogue: Dialogue, turn: int) -> Literal["request", "question", "goodbye"]:
    """What the bot's reply in `turn` answers: `request` (a wish or go-ahead), `question` (or thanks) or `goodbye`."""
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
