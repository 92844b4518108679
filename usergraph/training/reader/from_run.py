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
from usergraph.schema.reading import Outcome, Question, Reading, ReadingItem, Value
from usergraph.support.console import print_notice
from usergraph.training.loop import TrainingJob
from usergraph.training.reader.examples import Example, labelled_examples
from usergraph.training.reader.fitting import fit_reader
from usergraph.training.reader.labelled import Span, labelled_tasks

_EPOCHS, _LEARNING_RATE = 4, 3e-4
# A run may hold no failure at all. The package's own replies keep the reader from learning that all is done.
_GENERAL_EXAMPLES_FOR_EACH = 0.5


def train_reader(folder: Path, job: TrainingJob) -> None:
    """Train and write an adapter for `--set reader.adapter` from the run in `folder`, starting from the package's.

    It trains nothing if the job's folder has this training finished. Raises `InputError` if the job names a model, the
    run was read by `local` or `rules`, or it gives no example.
    """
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
    print_notice(f"Learning from {len(examples):,} distinct replies, as `{reader}` read them.")
    rng, own = random.Random(job.seed), job.shuffled_epochs(examples, _EPOCHS)
    general = list(labelled_examples(labelled_tasks(set_aside=False), rng))
    fit_reader(
        [*own, *rng.choices(general, k=int(len(own) * _GENERAL_EXAMPLES_FOR_EACH))], job, ADAPTER, _LEARNING_RATE
    )


def examples_in(dialogue: Dialogue, ontology: Ontology) -> Iterator[Example]:
    """Yield an example for each reply and task, labelled by its stored reading. Unclear outcomes are skipped."""
    request = ReadingRequest(dialogue.turns, 0, dialogue.goal, ontology)
    for number, turn in enumerate(dialogue.turns):
        for task, query in enumerate(queries_for(request, number) if turn.reading else ()):
            items = list((turn.reading or Reading()).items(task))
            outcomes = [item for item in items if isinstance(item, Outcome)]
            if all(outcome.status != "unclear" for outcome in outcomes):
                requests = dialogue.goal.tasks[task].requests if dialogue.goal.tasks else []
                spans = [span for item in items for span in _item_spans(item, query, requests)]
                yield Example(query, tuple(map(_outcome_class, outcomes)) or ("nothing",), spans, is_fully_marked=True)


def _outcome_class(outcome: Outcome) -> str:
    """The name of the network's class for the outcome, such as `done` or `refused*`.

    `done*` is "done" without naming what was done, and `refused*` stands for any other outcome without `has_reason`.
    """
    if outcome.status == "done":
        return "done" if outcome.is_named else "done*"
    label = next(label for label, status in STATUSES.items() if status == outcome.status)
    return label if outcome.has_reason else "refused*"


def _item_spans(item: ReadingItem, query: Query, requests: list[str]) -> Iterator[Span]:
    """Yield a labelled span for each place where the item's quote stands, as whole words, in the query's reply.

    Only outcomes, questions and values have spans, and a value that is an aside or unclear has none.
    """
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
