"""`usergraph train blackboard`: symbolic sequences of state, call, action and response (Romero et al. 2021)."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import Any

from usergraph.agents.blackboard import notation
from usergraph.agents.blackboard.board import Symbols, Values
from usergraph.corpora.sgd import labelled_sgd, sgd_domain, sgd_ontology
from usergraph.corpora.sgd_releases import read_sgd_release
from usergraph.files.archives import report_format_errors
from usergraph.language.derivation import derive_ontology
from usergraph.schema.dialogue import Turn
from usergraph.schema.errors import InputError
from usergraph.schema.ontology import Ontology
from usergraph.training.adapters import Recipe, prepare_frozen, with_adapter
from usergraph.training.language_model import Span, load_causal_model, pack, pack_loss
from usergraph.training.loop import TrainingJob, train_adapter

BASE = "HuggingFaceTB/SmolLM2-135M-Instruct"
RECIPE = Recipe(layers="all-linear", rank=16, learning_rate=1.5e-3)
# The share of turns that keep their service and still teach routing. Most turns keep it, which is quickly learnt.
_LATER_TURNS_ROUTED = 0.1
# The share of turns that also teach the answer. It has four times the tokens of a state, on which all else rests.
_TURNS_ANSWERED = 0.3


def train_blackboard(corpus: Path, job: TrainingJob) -> None:
    """Train and write an adapter for `--system blackboard`, from a corpus in the Schema-Guided format.

    It trains nothing if the folder has this training finished. Raises `InputError` for an empty or misshapen corpus.
    """
    rng, repo = random.Random(job.seed), job.model or BASE
    schemas, dialogues = read_sgd_release(corpus)
    if not dialogues:
        raise InputError(f"{corpus} has no dialogues.")
    with report_format_errors(corpus, "in the Schema-Guided format, with a schema for each service"):
        ontologies = {
            services: derive_ontology([], Ontology.model_validate(sgd_ontology([schemas[name] for name in services])))
            for services in {tuple(dialogue["services"]) for dialogue in dialogues}
        }
        names = sorted(set(map(sgd_domain, schemas)))
        ordered = _interleave_by_service(job.shuffled_epochs(dialogues, 1))
        texts = [list(training_sequences(each, ontologies[tuple(each["services"])], names, rng)) for each in ordered]
    if job.folder.is_finished(job.fingerprint(repo, texts)):
        return
    network = prepare_frozen(with_adapter(load_causal_model(repo), RECIPE, seed=job.seed))
    train_adapter(network, texts, lambda each: pack_loss(network, pack(each, repo)), RECIPE, job)


def training_sequences(
    dialogue: Mapping[str, Any], ontology: Ontology, services: Sequence[str], rng: random.Random
) -> Iterator[list[Span]]:
    """Yield a dialogue's training texts: one for each exchange, and some for the choice of the service.

    Every exchange teaches state tracking, and a random 30% also teach the call, the action and the response.
    """
    (turns,), symbols = labelled_sgd([dict(dialogue)]), Symbols()
    for place, (said, answer) in enumerate(pairwise(turns)):
        if said.speaker != "user" or answer.speaker != "system":
            continue
        service, labels = sgd_domain(dialogue["turns"][place + 1]["frames"][0]["service"]), said.details or {}
        if service != symbols.service or rng.random() < _LATER_TURNS_ROUTED:
            # An opening line is also shown after another service, so that a corpus without any change teaches one.
            was = symbols.service or rng.choice(["", rng.choice(services)])
            yield [Span(notation.routing_lines(was, said.text)), *_target_spans("service", service)]
        context = notation.context_lines(service, ontology, turns[: place + 1])
        changed = _changed_values(
            symbols.state.get(service, {}), (said.state or {}).get(service, {}), turns[: place + 1]
        )
        symbols.service, symbols.intent, symbols.requested = service, labels["intent"], labels["requested"]
        symbols.state[service] = symbols.state.get(service, {}) | changed
        acts, call = list(dict.fromkeys(act.intent for act in said.acts or [])), notation.NONE
        if answer.tool_calls:
            call, symbols.offered[service] = answer.tool_calls[0]["name"], 0
            symbols.results[service] = answer.tool_calls[0]["result"]
        elif "request_alts" in acts:
            call, symbols.offered[service] = notation.NEXT_RESULT, symbols.offered.get(service, 0) + 1
        tracking = [
            Span(context),
            *_target_spans("acts", ", ".join(acts)),
            *_target_spans("intent", symbols.intent),
            *_target_spans("sets", notation.write_values(changed)),
            *_target_spans("asks", ", ".join(symbols.requested)),
        ]
        responding = [
            Span(notation.line("state", notation.write_values(symbols.state[service]))),
            *_target_spans("call", call),
            Span(notation.line("results", notation.results_text(symbols, call))),
            *_target_spans("action", notation.write_acts(answer.acts or [])),
            *_target_spans("response", answer.text),
        ]
        yield tracking + responding if rng.random() < _TURNS_ANSWERED else tracking


def _interleave_by_service(dialogues: Sequence[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    """The dialogues reordered round-robin by their first service, so that a training cut short has met all alike."""
    by_service = defaultdict(list)
    for dialogue in dialogues:
        by_service[dialogue["services"][0]].append(dialogue)
    return [dialogue for round_ in zip_longest(*by_service.values()) for dialogue in round_ if dialogue]


def _target_spans(label: str, value: str) -> list[Span]:
    """The two spans of a `label: value` line: the label, which is given, and the value, which is to be learnt."""
    return [Span(f"{label}:"), Span(notation.line(label, value).removeprefix(f"{label}:"), is_target=True)]


def _changed_values(held: Values, labelled: Mapping[str, list[str]], history: Sequence[Turn]) -> Values:
    """By slot, the new value of each `labelled` slot, in whichever of its spellings was said last in `history`.

    `labelled` has each slot's spellings of one value. A slot is left out if its value in `held` is one of them.
    """
    words = " ".join(turn.text for turn in history)
    return {slot: max(spelt, key=words.rfind) for slot, spelt in labelled.items() if held.get(slot) not in spelt}
