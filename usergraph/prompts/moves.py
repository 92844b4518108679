"""A move in words, from examples that suit any domain."""

import random
import re
from collections.abc import Iterable, Iterator

from usergraph.prompts.goals import join_with_and, slot_phrase
from usergraph.prompts.intents import intent_phrase
from usergraph.prompts.parts import MovePart, move_parts
from usergraph.prompts.values import has_phrase, natural_spelling, slot_clause, slot_name
from usergraph.prompts.wordings import wordings
from usergraph.schema.act import Act
from usergraph.schema.move import Move
from usergraph.schema.ontology import Ontology, Slot

FilledFrame = tuple[str, dict[str, str]]
"""The name of a frame, and what goes into its blanks."""
_WISHES = {"add": "inform", "instead": "change"}
_BEFORE_A_GOODBYE = {"decline": "nothing more"}


def neutral_wording(move: Move, ontology: Ontology, rng: random.Random, *, terse: bool = False) -> str:
    """The move in words, from random frames that suit any domain: a sentence or two for each of its parts.

    A frame is a sentence with `{blanks}` in `text/moves.yaml`. The opener is left for `with_lead` to add.
    """
    frames = wordings()["frames"] | (wordings()["terse"] if terse else {})
    parts = (each for part in move_parts(move, ontology) for each in _frames_for_part(part, move, ontology))
    sentences = [fill_frame(rng.choice(frames[frame]), values) for frame, values in parts]
    if terse:
        return ". ".join(sentences).replace("?.", "?").replace("..", ".")
    return " ".join(text if "@" in text.split()[0] else text[0].upper() + text[1:] for text in sentences)


def with_lead(body: str, move: Move, rng: random.Random, mood: str | None = None) -> str:
    """`body` after a random opener for `move.lead`, such as "That's a shame." for `regret`. The opener may be empty.

    `mood` is "hurry" or "anger N", whose words replace most openers. After a comma or colon, `body` starts in lower
    case, unless with "I" or a value.
    """
    own = "hurry" if mood == "hurry" and move.lead not in ("choose", "decline", "again", "object", "retract") else None
    leads = wordings()["leads"]
    kind = _BEFORE_A_GOODBYE.get(move.lead, "none") if move.name == "goodbye" else move.lead
    lead = rng.choice(wordings()["moods"][own] if own else leads[kind])
    if move.chosen:
        lead = fill_frame(lead, {"name": move.chosen.value})
        lead = lead[0].upper() + lead[1:]
    elif mood and mood != "hurry":
        lead = " ".join([rng.choice(wordings()["moods"][mood]), *[lead] * (move.lead in ("object", "decline"))])
    is_named = any(body.startswith(act.value) for act in move.acts if act.value)
    if lead.endswith((",", ":")) and not re.match(r"I\b", body) and not is_named:
        body = body[0].lower() + body[1:]
    return f"{lead} {body}".strip()


def fill_frame(frame: str, values: dict[str, str]) -> str:
    """`frame` with its `{blanks}` filled from `values`, and with a/an, "1 nights" and spacing put right.

    A blank with no value stays. Values go in as plain text, so braces in them are not filled. A capital A is an
    article only at the start of a sentence: elsewhere it is a seat's or a plan's letter.
    """
    text = re.sub(r"\{([^{}]+)\}", lambda blank: values.get(blank[1].strip().lower(), blank[0]), frame)
    text = re.sub(
        r"((?:^|(?<=[.?!] ))A|\ba)n? (?=(\w+))",
        lambda m: m[1] + ("n " if _starts_with_vowel_sound(m[2]) else " ") if m[2] != "and" else m[0],
        text,
    )
    text = re.sub(r"\b1 (night|ticket|star|day|seat)s\b", r"1 \1", text.replace("the the ", "the "))
    return re.sub(r",? +(?=[.,?])|, *$", "", " ".join(re.sub(r"\b1 people\b", "1 person", text).split()))


def _starts_with_vowel_sound(word: str) -> bool:
    """Whether the word takes "an", judged by its first characters: "8", "11" and "hour" do, and "unit" does not."""
    return bool(re.match(r"(?i)(?!eu|uni|one\b)[aeiou]|hour|8|1[18]\b", word))


def _frames_for_part(part: MovePart, move: Move, ontology: Ontology) -> Iterator[FilledFrame]:
    """Yield a frame's name and the values for its blanks, for each sentence that says this part of the move."""

    def slot_names_blank(acts: Iterable[Act]) -> dict[str, str]:
        """The value for a frame's `slots` blank: the names of the acts' slots as an English list."""
        return {"slots": join_with_and([slot_name(act.slot, ontology.slot(act.domain, act.slot)) for act in acts])}

    if part.kind in ("find", "do", "about", "add", "answer", "correct", "instead", "book"):
        yield from _frames_for_values(part, move, ontology)
    elif part.kind == "my":
        frame = "fact alone" if move.lead == "none" and len(part.acts) == len(move.acts) else "fact"
        yield frame, {"details": " and my ".join(f"{act.slot.replace('_', ' ')} is {act.value}" for act in part.acts)}
    elif part.kind == "any":
        yield "indifferent", slot_names_blank(part.acts)
    elif part.kind == "ask":
        flags = [act for act in part.acts if ontology.slot(act.domain, act.slot).kind == "boolean"]
        others = [act for act in part.acts if act not in flags]
        yield from (
            (frame, slot_names_blank(acts)) for frame, acts in (("request", others), ("whether", flags)) if acts
        )
    elif part.kind == "bye" and move.lead == "regret":
        yield "resigned", {}
    else:
        yield part.kind, {"value": " or the ".join(act.value for act in part.acts)}


def _frames_for_values(part: MovePart, move: Move, ontology: Ontology) -> Iterator[FilledFrame]:
    """Yield the frames, with their blanks' values, for a part that opens a task or gives its values.

    Values go in by their slots' phrases. Those of slots without one get a sentence of their own.
    """
    acts, frame = list(part.acts), _WISHES.get(part.kind, part.kind)
    frame = {"fallback": "fallback", "book": "proceed"}.get(move.name, frame) if frame in _WISHES.values() else frame
    values = {"thing": move.domain.replace("_", " "), "intent": part.head}
    if part.kind == "do":
        has_object = Act("inform", move.domain) in move.acts
        values["intent"], acts = intent_phrase(part.head, move.domain if has_object else "", acts, ontology)
    if (
        frame == "answer"
        and len(acts) == len(move.acts) == 1
        and _allows_bare_answer(ontology.slot(move.domain, acts[0].slot))
    ):
        yield "bare", {"value": acts[0].value}
        return
    is_continued = part.kind not in ("find", "about")
    phrased = [a for a in acts if has_phrase(ontology.slot(a.domain, a.slot), a.value, is_continued=is_continued)]
    if phrased or part.kind in ("find", "do", "about", "book"):
        yield frame, values | {"details": values_phrase(phrased, ontology)}
    if others := [act for act in acts if act not in phrased]:
        is_put_right = part.kind in ("correct", "instead")
        clauses = [
            slot_clause(act.slot, ontology.slot(act.domain, act.slot), act.value, should=is_put_right) for act in others
        ]
        yield (
            "stated",
            {"clauses": join_with_and(clauses), "pairs": ", ".join(f"{act.slot} {act.value}" for act in others)},
        )


def _allows_bare_answer(slot: Slot) -> bool:
    """Whether the slot's bare value will do as an answer: asked which size, one says "large"."""
    return slot.kind != "boolean" and slot.phrase in (None, "for {}", "called {}")


def values_phrase(acts: list[Act], ontology: Ontology) -> str:
    """The acts' values as one phrase: "in the north with 4 stars, parking and internet"."""
    phrases = [
        slot_phrase(ontology, a.domain, a.slot, natural_spelling(ontology.slot(a.domain, a.slot), a.value))
        for a in acts
    ]
    had = [wording.removeprefix("with ") for wording in phrases if wording.startswith("with ")]
    lacked = [wording for wording in phrases if wording.startswith("without ")]
    others = [wording for wording in phrases if not wording.startswith(("with ", "without "))]
    last = [*([f"with {join_with_and(had)}"] if had else []), *lacked]
    return " ".join(filter(None, [*others, " and ".join(last)]))
