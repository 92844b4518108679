"""`usergraph train reader`: the `local` reader learns a bot's wording from a run that a large model has read."""

import random
from collections.abc import Iterator
from pathlib import Path

from usergraph.reading.local.base import BASE
from usergraph.reading.local.encoding import ANSWER, Query
from usergraph.reading.local.outcomes import QUESTION_LABELS, STATUSES
from usergraph.reading.local.reader import ADAPTER, queries_for
from usergraph.reading.reader import ReadingRequest
from usergraph.reading.specs import LOCAL, RULES
from usergraph.runs.run import load_run, run_folder
from usergraph.schema.dialogue import Dialogue
from usergraph.schema.errors import InputError
from usergraph.schema.ontology import Ontology
from usergraph.schema.reading import Item, Outcome, Question, Reading, Value
from usergraph.support.console import notice
from usergraph.training.loop import TrainingJob
from usergraph.training.reader.examples import Example, labelled_examples
from usergraph.training.reader.fitting import fit_reader
from usergraph.training.reader.labelled import Span, labelled_tasks

_EPOCHS, _LEARNING_RATE = 4, 3e-4
# A run may hold no failure at all. The package's own replies keep the reader from learning that all is done.
_GENERAL_EXAMPLES_FOR_EACH = 0.5


def train_reader(folder: Path, job: TrainingJob) -> None:
    """Write an adapter for `--set reader.adapter`, which starts from the one in the package."""
    if job.model:
        raise InputError(f"--model: the reader is always tuned on {BASE}.")
    run = load_run(run_folder(folder))
    reader = str(run.record.get("reader", RULES))
    if reader.partition("/")[0] in (LOCAL, RULES):
        raise InputError(
            f"{folder} was read by `{reader}`, which has nothing to teach. Have a large model read it first: "
            f"usergraph score {folder} --reader openai:NAME --out NEW"
        )
    ontology = Ontology.model_validate(run.record["ontology"])
    examples = list({e.query: e for dialogue in run.dialogues for e in examples_in(dialogue, ontology)}.values())
    if not examples:
        raise InputError(f"{folder} has no reply in English that `{reader}` has read.")
    if job.folder.is_finished(job.fingerprint(BASE, examples)):
        return
    notice(f"Learning from {len(examples):,} distinct replies, as `{reader}` read them.")
    rng, own = random.Random(job.seed), job.in_epochs(examples, _EPOCHS)
    general = list(labelled_examples(labelled_tasks(set_aside=False), rng))
    fit_reader(
        [*own, *rng.choices(general, k=int(len(own) * _GENERAL_EXAMPLES_FOR_EACH))], job, ADAPTER, _LEARNING_RATE
    )


def examples_in(dialogue: Dialogue, ontology: Ontology) -> Iterator[Example]:
    """One example for each reply and task, labelled by the stored reading. What that left unclear is no example."""
    request = ReadingRequest(dialogue.turns, 0, dialogue.goal, ontology)
    for number, turn in enumerate(dialogue.turns):
        for task, query in enumerate(queries_for(request, number) if turn.reading else ()):
            items = list((turn.reading or Reading()).items(task))
            outcomes = [item for item in items if isinstance(item, Outcome)]
            if all(outcome.status != "unclear" for outcome in outcomes):
                requests = dialogue.goal.tasks[task].requests if dialogue.goal.tasks else []
                spans = [span for item in items for span in _spans(item, query, requests)]
                yield Example(query, tuple(map(_label, outcomes)) or ("nothing",), spans, is_fully_marked=True)


def _label(outcome: Outcome) -> str:
    """The network's class for the outcome."""
    if outcome.status == "done":
        return "done" if outcome.is_named else "done*"
    label = next(label for label, status in STATUSES.items() if status == outcome.status)
    return label if outcome.has_reason else "refused*"


def _spans(item: Item, query: Query, requests: list[str]) -> Iterator[Span]:
    """Where the item's words stand in the reply, with their label. A value counts wherever it is repeated."""
    text, quote = "\n".join(line.text for line in query.lines), item.quote
    if isinstance(item, Outcome):
        label, slots = "evidence", list[str]()
    elif isinstance(item, Question):
        label, slots = next(label for label, kind in QUESTION_LABELS.items() if kind == item.kind), item.slots
    elif isinstance(item, Value) and item.role not in ("aside", "unclear"):
        label = item.role if item.role in ("option", "lacking") else "stated"
        slots = [item.slot, *[ANSWER] * (item.slot in requests)]
    else:
        return
    for start in (at for at in range(len(text)) if quote and text.startswith(quote, at)):
        end = start + len(quote)
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            yield Span(start, end, label, tuple(slots))
