"""Getting the customer's words out of whatever a model wrote."""

import re
from typing import NamedTuple

_LONGEST_READ = 20_000
_THINKING = re.compile(r"<(think|thinking|reasoning)>.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_THOUGHT_ENDS = re.compile(r"</(?:think|thinking|reasoning)>", re.IGNORECASE)
_CONTROL = re.compile(r"<\|[\w-]+\|>|</?s>|<pad>|<unk>|^```\w*|```$", re.MULTILINE)
_END = re.compile(
    r"[*_`]{0,3}(?:\[(?:END|STOP|DONE)\]|<(?:END|STOP)>|###(?:END|STOP)###|(?-i:\bEND\W{0,3}$))[*_`]{0,3}", re.I | re.M
)

_USER = r"(?:customer|user(?: simulator)?|tourist|client|human|you|me)(?: ?\d)?(?: \([^()\n]{1,30}\))?"
_OTHER = r"(?:assistant|system|agent|(?:chat)?bot|ai|operator|clerk)(?: ?\d)?"
_ASIDE = r"reason|reasoning|justification|explanation|rationale|thoughts?"
_MARKS = r"[\s*_#>\[\"\N{LEFT DOUBLE QUOTATION MARK}-]{0,8}"


def _label_pattern(names: str) -> re.Pattern[str]:
    """A pattern for one of `names` as a label that opens a line, as in `**User:**`. Group 1 is the marks before it."""
    return re.compile(rf"^({_MARKS})(?:\d\. )?(?:{names})[*_\]]{{0,3}} ?:(?:\*\*|__)? *", re.IGNORECASE)


_USER_LABEL, _OTHER_LABEL, _ASIDE_LABEL = _label_pattern(_USER), _label_pattern(_OTHER), _label_pattern(_ASIDE)
# Within a line, a label counts only in capitals or after a full sentence: "I asked the agent: why?" is speech.
_RUNNING_ON = re.compile(
    rf"\b(?:ASSISTANT|SYSTEM|AGENT|BOT|CUSTOMER|USER|REASON) ?:|\s###(?!END#|STOP#)"
    rf"|(?i:(?<=[.?!\"])\s{{1,4}}[*(\[]{{0,2}}(?:assistant|system|agent|bot|customer|user|{_ASIDE})\*{{0,2}} ?:)"
)
_HEADING = re.compile(r"#{2,}|-{3,}|REQUIREMENTS\b|\(.*\)$")
_PREAMBLE = re.compile(r"\b(?:here(?:'s| is)|customer|response|reply|utterance|would say)\b.*:\W*$", re.IGNORECASE)
_GREETING = re.compile(r"(?i)(?:hi|hello|hey|good \w+|dear|thanks|thank you)(?: \w+){0,2}[.!]?")
_LIST_ITEM = re.compile(r"(?:[-*•]|\d\.) ")
_QUOTES = {'"': '"', "'": "'", "`": "`", "*": "*", "«": "»", "\u201c": "\u201d", "\u2018": "\u2019"}
_WHOLE_SENTENCES = re.compile(r".*\w{4}[.?!](?= )")
_FAREWELL = re.compile(r"\b(?:good ?-?bye|bye)\b[^?]{0,40}$", re.IGNORECASE)


class Cleaned(NamedTuple):
    """The customer's words, and whether they end the dialogue, by an end marker or a goodbye."""

    text: str
    leaving: bool


def clean_output(raw: str, prompt: str = "", *, truncated: bool = False) -> Cleaned:
    """The customer's one turn in a model's `raw` output, which may be empty, and whether the customer is leaving.

    An echo of `prompt` is skipped. If the model was `truncated` in the middle of a sentence, that sentence goes,
    provided a whole one came before it.
    """
    text = raw.lstrip().removeprefix(prompt.strip())
    text = _THOUGHT_ENDS.split(_THINKING.sub("", text))[-1][:_LONGEST_READ]
    lines = [line.strip() for line in _CONTROL.sub("\n", text).splitlines()]
    spoken, is_last = _first_turn(lines)
    leaving = bool(_END.search(spoken))
    spoken = _unquoted(" ".join(_END.sub("", spoken).split()))
    if truncated and is_last and not spoken.endswith((".", "?", "!")) and (whole := _WHOLE_SENTENCES.match(spoken)):
        spoken = whole[0]
    if not any(character.isalnum() for character in spoken):
        return Cleaned("", leaving)
    return Cleaned(spoken, leaving or bool(_FAREWELL.search(spoken)))


def _first_turn(lines: list[str]) -> tuple[str, bool]:
    """The text of the customer's first turn in `lines`, without its label, and whether the output ends with it."""
    start = _first_spoken_line(lines)
    if start is None:
        return "", True
    taken: list[str] = []
    for index, line in enumerate(lines[start:]):
        if index == 0:
            while label := _USER_LABEL.match(line):
                line = "".join(mark for mark in label[1] if mark in '"\u201c') + line[label.end() :]
        elif _END.fullmatch(line):
            return "\n".join([*taken, line]), False
        elif (
            _is_labelled(line)
            or _HEADING.match(line)
            or (line and not _continues_turn(taken, lines[start + index - 1], line))
        ):
            return "\n".join(taken), False
        if cut := _RUNNING_ON.search(line):
            return "\n".join([*taken, line[: cut.start()]]), False
        taken += [line] if line else []
    return "\n".join(taken), True


def _first_spoken_line(lines: list[str]) -> int | None:
    """The index of the line where the customer's turn begins. None if there is none, or the bot speaks first."""
    labelled = next((index for index, line in enumerate(lines) if _USER_LABEL.match(line)), None)
    for index, line in enumerate(lines):
        if index == labelled or _END.fullmatch(line):
            return index
        if _OTHER_LABEL.match(line):
            # What follows answers something that the real bot never said.
            return None
        if _ASIDE_LABEL.match(line) or _HEADING.match(line) or _PREAMBLE.search(line):
            continue
        if any(character.isalnum() for character in line):
            return index
    return None


def _continues_turn(taken: list[str], previous: str, line: str) -> bool:
    """Whether `line` continues the turn whose lines so far are `taken`.

    After a blank line it is a remark on the turn, unless it is a list item or the turn has barely begun.
    """
    is_begun = bool(taken) and not taken[-1].endswith((":", ",")) and not _GREETING.fullmatch(" ".join(taken))
    is_closed = bool(taken) and (taken[-1].endswith(('"', "\u201d")) or bool(_END.search(taken[-1])))
    is_scrap = (line.isalpha() and line.isupper()) or not re.match(r"[*_¿¡]*\w", line)
    return not is_begun or bool(_LIST_ITEM.match(line)) or (bool(previous) and not (is_closed or is_scrap))


def _is_labelled(line: str) -> bool:
    """Whether the line opens with a label such as `User:`, `Assistant:` or `Reasoning:`."""
    return any(label.match(line) for label in (_USER_LABEL, _OTHER_LABEL, _ASIDE_LABEL))


def _unquoted(text: str) -> str:
    """`text` without the quotation marks or emphasis around it, and without a remark after the closing mark."""
    while text and (closing := _QUOTES.get(text[0])):
        inner = text[1:]
        if inner.endswith(closing) and (closing in "'*\u2019" or closing not in inner[:-1]):
            text = inner[:-1].strip()
        elif closing not in inner:
            text = inner.strip()
        elif aside := re.fullmatch(
            rf"([^{re.escape(closing)}]*[.?!]){re.escape(closing)} (?:\(|- |This |The ).*", inner
        ):
            text = aside[1]
        else:
            break
    return text
