"""The repetition penalty and contrastive search, held against plain implementations without a cache."""

import asyncio

import pytest
import torch
from helpers import SMALL
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from usergraph import InputError
from usergraph.models.local.engine import BatchScheduler, GenerationRequest
from usergraph.models.local.sampling import ContrastiveSearch
from usergraph.models.local.stock import StockNetwork
from usergraph.models.model import Call
from usergraph.models.options import Sampling
from usergraph.models.specs import build_model

T5 = "google/flan-t5-small"
PROMPTS = {SMALL: "No, no, no,", T5: "Write a song: la la la la"}
TOKENS, ALPHA, K = 4, 0.7, 3


@pytest.fixture(scope="module", params=PROMPTS)
def plain(request):
    loader = AutoModelForSeq2SeqLM if request.param == T5 else AutoModelForCausalLM
    tokenizer = AutoTokenizer.from_pretrained(request.param)
    network = loader.from_pretrained(request.param, dtype="float32")
    return request.param, network, tokenizer, tokenizer.encode(PROMPTS[request.param])


def written(name, *samplings, **options):
    """The model's answers to calls that run in one batch."""
    model = build_model(f"hf:{name}", {"precision": "float32", "chat_template": False, "max_tokens": TOKENS} | options)

    async def together():
        return await asyncio.gather(*(model.complete(Call(PROMPTS[name], sampling=Sampling(**s))) for s in samplings))

    return [answer.text for answer in asyncio.run(together())]


@torch.inference_mode()
def contrastive_search(network, prompt):
    """Equation 5 of Su et al. (2022)."""

    def read(rows):
        given = {"input_ids": torch.tensor(rows)}
        if network.config.is_encoder_decoder:
            given = {"input_ids": torch.tensor([prompt] * len(rows)), "decoder_input_ids": torch.tensor(rows)}
        output = network(**given, output_hidden_states=True, use_cache=False)
        return output.logits[:, -1], (output.get("hidden_states") or output.decoder_hidden_states)[-1]

    text = [network.config.decoder_start_token_id] if network.config.is_encoder_decoder else list(prompt)
    logits = read([text])[0][0]
    for _ in range(TOKENS):
        probabilities, candidates = logits.softmax(-1).topk(K)
        following, states = read([[*text, token] for token in candidates.tolist()])
        likeness = torch.cosine_similarity(states[:, -1:], states[:, :-1], dim=-1).amax(-1)
        best = ((1 - ALPHA) * probabilities - ALPHA * likeness).argmax()
        text, logits = [*text, int(candidates[best])], following[best]
        if text[-1] == network.config.eos_token_id:
            break
    return text[1:] if network.config.is_encoder_decoder else text[len(prompt) :]


def test_the_penalties_write_what_the_plain_implementations_write(plain):
    name, network, tokenizer, prompt = plain
    searched = contrastive_search(network, prompt)
    penalised = network.generate(torch.tensor([prompt]), max_new_tokens=TOKENS, repetition_penalty=3.0)[0]
    penalised = penalised[0 if name == T5 else len(prompt) :]
    expected = [tokenizer.decode(tokens, skip_special_tokens=True) for tokens in (searched, penalised)]
    greedy, *by_call = written(name, {}, {"penalty_alpha": ALPHA, "top_k": K}, {"repetition_penalty": 3}, temperature=0)
    assert (by_call, greedy in expected) == (expected, False)
    assert written(name, {}, penalty_alpha=ALPHA, top_k=K) == expected[:1]
    assert written(name, {}, repetition_penalty=3, temperature=0) == expected[1:]
    if name == SMALL:
        request = GenerationRequest(prompt, TOKENS, None, lambda _: False, search=ContrastiveSearch(ALPHA, K))
        assert BatchScheduler(StockNetwork(network)).submit(request).result() == searched


def test_the_record_has_the_penalties_only_if_they_are_used():
    about = build_model(f"hf:{SMALL}", {}).about
    usual = {"temperature": 0.7, "top_k": 50, "top_p": 0.95, "max_tokens": 64, "chat_template": True, "device": None}
    assert about == usual | {"repo": SMALL, "precision": "auto", "revision": about["revision"]}
    searching = build_model(f"hf:{SMALL}", {"penalty_alpha": 0.6, "repetition_penalty": 1.2}).about
    assert searching == about | {"penalty_alpha": 0.6, "repetition_penalty": 1.2, "temperature": 0, "top_k": 4}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"penalty_alpha": 0.6, "temperature": 0.7}, "model.temperature: contrastive search does not sample"),
        ({"penalty_alpha": 0.6, "top_k": 0}, "model.top_k: contrastive search takes 2 to 64"),
        ({"penalty_alpha": 2}, "model.penalty_alpha: should be less than or equal to 1"),
        ({"repetition_penalty": 0}, "model.repetition_penalty: should be greater than 0"),
    ],
)
def test_options_that_do_not_go_together_are_bad_input(options, message):
    with pytest.raises(InputError, match=message):
        build_model(f"hf:{SMALL}", options)
