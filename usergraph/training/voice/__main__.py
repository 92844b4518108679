"""Train the local voice: `python -m usergraph.training.voice PEOPLE OUT`."""

import json
import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import torch
import typer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from usergraph.corpora.transcripts import read_transcripts
from usergraph.models.local.int8 import quantise
from usergraph.models.local.loading import fetching, load_tokenizer
from usergraph.models.specs import LOCAL
from usergraph.multiwoz.templates import templates, without_overlap
from usergraph.training.adapters import Recipe, batched, train, with_adapter
from usergraph.training.voice.lines import Line, vocabulary_of, written_lines
from usergraph.training.voice.people import lines_of

RECIPE = Recipe(layers=r".*layers\.(1[6-9]|[23]\d)\..*_proj", learning_rate=8e-4)
_BATCH, _FAREWELLS, _POWER = 12, 300, 0.775
Encoded = tuple[list[int], int]
"""A line's tokens, and how many of them are its move's."""


def training_lines(people: Path, rng: random.Random) -> list[Line]:
    """The model-written lines, and MultiWOZ's without any turn of `people`. The commonest moves are thinned out."""
    held_out = [turn.text for each in read_transcripts(str(people)) for turn in each.turns if turn.speaker == "user"]
    by_kind = defaultdict(list)
    for line in lines_of(without_overlap(templates("user"), held_out), rng):
        kind = tuple(part.partition(":")[0] for part in line.move.split(" | "))
        by_kind[kind[1:] if "bye" in kind else kind].append(line)
    sizes = {kind: min(round(1.6 * len(own) ** _POWER), len(own), _FAREWELLS) for kind, own in by_kind.items()}
    return [*written_lines(), *(line for kind, own in by_kind.items() for line in rng.sample(own, sizes[kind]))]


def main(people: Path, out: Path, seed: int = 0, start: Path | None = None) -> None:
    """Write the adapter and its vocabulary to OUT. PEOPLE are the dialogues that it is to be compared with.

    --start goes on from an adapter. Another --seed draws other turns of people's.
    """
    rng, tokenizer = random.Random(seed), load_tokenizer(LOCAL)
    torch.manual_seed(seed)
    lines = training_lines(people, rng)
    out.mkdir(parents=True, exist_ok=True)
    vocabulary = {topic: " ".join(own) for topic, own in vocabulary_of(lines).items()}
    (out / "vocabulary.json").write_text(json.dumps(vocabulary, indent=0), encoding="utf-8")
    with fetching(LOCAL) as transformers:
        base = transformers.AutoModelForCausalLM.from_pretrained(LOCAL, dtype=torch.float32)
    network = with_adapter(base, RECIPE, start).to(torch.accelerator.current_accelerator(True) or "cpu")
    quantise(base, passes_gradients=True)

    def encoded(line: Line) -> Encoded:
        move = tokenizer.encode(f"{line.move} =>")
        return [*move, *tokenizer.encode(f" {line.message}\n")], len(move)

    def loss_of(batch: Sequence[Encoded]) -> Tensor:
        ids = pad_sequence([torch.tensor(tokens) for tokens, _ in batch], batch_first=True).to(base.device)
        places = [(row, at) for row, (tokens, start) in enumerate(batch) for at in range(start, len(tokens))]
        rows, columns = torch.tensor(places).T
        states = base.model(input_ids=ids[:, :-1], use_cache=False).last_hidden_state
        return torch.nn.functional.cross_entropy(base.lm_head(states[rows, columns - 1]), ids[rows, columns])

    train(network, batched(list(map(encoded, lines)), lambda line: len(line[0]), _BATCH, rng), loss_of, RECIPE, out)


if __name__ == "__main__":
    typer.run(main)
