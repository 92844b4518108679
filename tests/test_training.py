"""Training an adapter, on the real network and the labelled replies."""

import random

from usergraph.reading.local.network import load_base, load_trained
from usergraph.training.adapters import Recipe, train, with_adapter
from usergraph.training.reader.examples import labelled_examples
from usergraph.training.reader.labelled import labelled_tasks
from usergraph.training.reader.loss import reading_loss


def test_an_adapter_learns_and_is_loaded_again(tmp_path):
    base, encoder = load_base()
    examples = list(labelled_examples(labelled_tasks(set_aside=True)[:1], random.Random(0)))[:2]
    batch = [(example, encoder.windows(example.query)[0]) for example in examples]

    def loss_of(network):
        return reading_loss(network([window for _, window in batch]), batch)

    before, recipe = loss_of(base).item(), Recipe(layers=r".*layer\.11\..*dense", whole=("heads",))
    network = with_adapter(base, recipe)
    train(network, [batch] * 12, lambda _: loss_of(network), recipe, tmp_path)
    assert loss_of(load_trained(tmp_path)[0]).item() < before / 2
