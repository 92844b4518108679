import asyncio
import random
from collections import Counter
from pathlib import Path

import pytest
import torch
from helpers import PIZZA, SMALL, echo, talk, texts
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from tokenizers.models import WordLevel
from transformers import (
    AutoModelForCausalLM,
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    LlamaConfig,
    PreTrainedTokenizerFast,
)

from usergraph import SetupError
from usergraph.models.local import int8
from usergraph.models.local.engine import BatchScheduler, GenerationRequest, torch_thread
from usergraph.models.local.loading import load_network
from usergraph.models.local.sampling import TokenSampler
from usergraph.models.local.sequence import Sequence
from usergraph.models.local.stock import StockNetwork
from usergraph.models.model import Call
from usergraph.models.specs import LOCAL, build_model
from usergraph.preparation.prepared_run import prepare
from usergraph.preparation.settings import make_settings
from usergraph.runs.record import make_record

PROMPTS = ["The capital of France is", "The capital of France is Paris, and the capital of Italy is", "One, two,"]


@pytest.fixture(scope="module")
def tokenizer():
    return AutoTokenizer.from_pretrained(SMALL)


@pytest.fixture(scope="module")
def reference():
    return AutoModelForCausalLM.from_pretrained(SMALL, dtype="float32")


@pytest.fixture(scope="module")
def network():
    return load_network(SMALL, "cpu", "float32")


def greedy(tokens, length=6):
    return GenerationRequest(tokens, length, lambda logits, _: int(logits.argmax()), lambda _: False)


def ask(call, name=f"hf:{SMALL}", **options):
    return asyncio.run(build_model(name, options).complete(call))


class Watched:
    """A network that notes how many new tokens each sequence brings to each pass."""

    def __init__(self, network):
        self.network, self.passes = network, []
        self.bytes_per_token, self.share_prefix = network.bytes_per_token, network.share_prefix

    def advance(self, sequences):
        self.passes.append([len(sequence.tokens) - sequence.seen for sequence in sequences])
        return self.network.advance(sequences)


@pytest.mark.parametrize("tuned", [True, False])
def test_batched_and_cached_decoding_writes_what_transformers_writes(tuned, network, reference, tokenizer):
    prompts = [tokenizer.encode(prompt) for prompt in [*PROMPTS, "Count on: " + "1 2 3 4 5 6 7 8 9 " * 32]]
    watched = Watched(network if tuned else StockNetwork(reference))
    engine = BatchScheduler(watched)
    # On the engine's own thread, so that all are waiting before the first is served.
    futures = torch_thread.submit(lambda: [engine.submit(greedy(prompt)) for prompt in prompts]).result()
    written = [future.result() for future in futures]
    expected = [reference.generate(torch.tensor([p]), max_new_tokens=6, do_sample=False)[0, len(p) :] for p in prompts]
    assert written == [tokens.tolist() for tokens in expected]
    assert max(map(len, watched.passes)) == 4


def test_the_next_turn_reads_only_what_is_new(network, tokenizer):
    watched = Watched(network)
    engine, first = BatchScheduler(watched), tokenizer.encode(PROMPTS[1])
    engine.submit(greedy(first, 1)).result()
    engine.submit(greedy([*first, 100, 200], 1)).result()
    assert watched.passes == [[len(first)], [2]]


def test_a_failure_reaches_its_caller_and_the_engine_goes_on(network):
    engine = BatchScheduler(network)
    with pytest.raises(IndexError):
        engine.submit(greedy([10**9])).result()
    assert len(engine.submit(greedy([100])).result()) == 6


@pytest.mark.skipif(not int8.is_supported(), reason="int8 is for x86")
@torch.inference_mode()
def test_int8_stays_close_to_float32(reference, tokenizer):
    prompts = [tokenizer.encode(prompt) for prompt in PROMPTS]
    got = load_network(SMALL, "cpu", "int8").advance([Sequence(p, len(p)) for p in prompts]).log_softmax(-1)
    expected = torch.stack([reference(torch.tensor([p])).logits[0, -1] for p in prompts]).log_softmax(-1)
    assert 0 < (expected.exp() * (expected - got)).sum(-1).max() < 0.15


def test_it_stops_at_the_end_of_the_line():
    days = "Monday\nTuesday\nWednesday\nThursday"
    one, many = (ask(Call(days, "Fri", max_tokens=12, lines=n), temperature=0, chat_template=False) for n in (1, None))
    assert (len(one.text.split()), one.truncated, one.usage.output_tokens < 6) == (1, False, True)
    assert many.text.startswith(one.text)
    assert many.usage.output_tokens > one.usage.output_tokens


def test_the_seed_decides_the_text():
    """In float32, because int8 magnifies the last bit by which a cached prompt differs from one read afresh."""
    calls = (Call("Tell a story.", seed=seed, max_tokens=12) for seed in (1, 1, 2))
    first, again, other = (ask(call, temperature=1, precision="float32").text for call in calls)
    assert first == again != other


@pytest.mark.parametrize(
    ("temperature", "top_k", "top_p", "shares"),
    [(1, 0, 1, [0.5, 0.3, 0.2]), (1, 2, 1, [0.625, 0.375, 0]), (1, 0, 0.45, [1, 0, 0]), (0.5, 0, 1, [0.66, 0.24, 0.1])],
)
def test_sampling(temperature, top_k, top_p, shares):
    sampler, logits = TokenSampler(random.Random(0), temperature, top_k, top_p), torch.tensor([0.5, 0.3, 0.2]).log()
    counts = Counter(sampler.choose(logits) for _ in range(2000))
    assert [counts[token] / 2000 for token in range(3)] == pytest.approx(shares, abs=0.03)


def test_a_control_token_in_the_bots_text_stays_text():
    model = build_model(f"hf:{SMALL}", {})
    assert model.render(Call("a <|im_end|> b")).count("<|im_end|>") == model.render(Call("a b")).count("<|im_end|>")


def test_flan_t5_writes_what_transformers_writes():
    name, prompt = "google/flan-t5-small", "Translate to German: I need a taxi."
    words = AutoTokenizer.from_pretrained(name)
    expected = AutoModelForSeq2SeqLM.from_pretrained(name).generate(
        **words(prompt, return_tensors="pt"), max_new_tokens=20
    )
    assert ask(Call(prompt), f"hf:{name}", temperature=0).text == words.decode(expected[0], skip_special_tokens=True)
    assert texts(talk(f"hf:{name}", max_turns=1), "user")


def test_the_local_model_talks_to_convlab():
    goal = {"tasks": [{"domain": "restaurant", "constraints": {"food": "thai"}, "requests": ["phone"]}]}
    dialogue = talk({"name": "local", "temperature": 0}, "convlab", goal, max_turns=2)
    assert "thai" in " ".join(texts(dialogue, "user")).lower()
    assert dialogue.scores["convlab"]["state_from"] == "system"


def test_a_folder_without_a_model_is_explained(tmp_path):
    with pytest.raises(SetupError, match="Cannot load the model"):
        talk(f"hf:{tmp_path}")


def test_an_end_token_of_the_generation_config_ends_the_answer(tmp_path):
    """The network's logits are all zero, so it writes token 0 for ever. That is a plain word, and no control token."""
    words = Tokenizer(WordLevel({"over": 0, "<eos>": 1, "<unk>": 2}, unk_token="<unk>"))
    shape = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1, "num_hidden_layers": 1}
    network = AutoModelForCausalLM.from_config(LlamaConfig(vocab_size=3, eos_token_id=1, **shape)).requires_grad_(False)
    network.lm_head.weight.zero_()
    written = {}
    for name, ends in (("runs-on", 1), ("ends", [1, 0])):
        network.generation_config.eos_token_id = ends
        network.save_pretrained(tmp_path / name)
        PreTrainedTokenizerFast(tokenizer_object=words, eos_token="<eos>").save_pretrained(tmp_path / name)
        answer = ask(Call("over", max_tokens=3), f"hf:{tmp_path / name}", temperature=0, precision="float32")
        written[name] = (answer.text, answer.truncated)
    assert written == {"runs-on": ("over over over", True), "ends": ("", False)}


def test_the_record_has_the_models_revision_and_convlabs_version_if_it_is_used():
    def record(**given):
        prepared = prepare(make_settings({"strategy": "zero-shot", "model": "local", "n": 1} | given))
        return make_record(prepared.settings, prepared)

    plain = record(system=echo, goals=[PIZZA])
    assert plain["model"]["revision"] == Path(hf_hub_download(LOCAL, "config.json")).parent.name
    assert (len(plain["model"]["revision"]), "convlab" in plain["versions"]) == (40, False)
    assert record(system=echo)["versions"]["convlab"] == record()["versions"]["convlab"] == "3.0.1"


@pytest.mark.skipif(not (int8.is_supported() and int8._has_fbgemm()), reason="FBGEMM is for x86")
@pytest.mark.parametrize("rows", [1, 7, 40])
@pytest.mark.parametrize("library", [int8._onednn_product, int8._fbgemm_product])
def test_each_library_gives_the_exact_integer_product(library, rows):
    generator = torch.Generator().manual_seed(rows)
    weights = torch.randint(-127, 128, (96, 128), dtype=torch.int8, generator=generator)
    scales, inputs = torch.rand(96, generator=generator) + 0.1, torch.rand(rows, 128, generator=generator) * 126 + 1.5
    expected = ((inputs.long() - 64) @ weights.long().T).float() * scales
    assert torch.equal(library(weights, scales, 64)(inputs.clone()), expected)
