"""User turns a second of the local model, of LangChain's own and of llama.cpp, and what int8 does to the text.

    python benchmarks/local_model.py [LLAMA_SERVER...]

All get `grounded`'s prompts for the first three turns of the same eight dialogues, turn by turn, eight at once,
greedy, with at most 48 new tokens. Each is timed in its own process, in turn, once it is loaded and warm.
Each LLAMA_SERVER is a build of llama.cpp's `llama-server`, and needs the `gguf` package to convert the model.
"""

import asyncio
import json
import re
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from unittest.mock import patch
from urllib.request import urlopen

from langchain_core.language_models import FakeListChatModel
from llama_cpp import convert, serving

from usergraph import simulate
from usergraph.models.model import Call, ModelOutput
from usergraph.models.specs import LOCAL, build_model
from usergraph.nodes import Context
from usergraph.schema.dialogue import Usage

DIALOGUES, TURNS, NEW_TOKENS = 8, 3, 48


def prompts() -> list[list[Call]]:
    """For each turn, each dialogue's call. The dialogues are in the examples' words, which favour neither side."""
    calls: list[Call] = []

    async def copy_an_example(_: Context, call: Call) -> ModelOutput:
        calls.append(call)
        return ModelOutput(call.cue.partition("\n")[0], Usage())

    with patch("usergraph.nodes.base.rewording.complete", copy_an_example):
        user, model = {"name": "grounded", "tries": 1}, FakeListChatModel(responses=[""])
        run = simulate(strategy=user, model=model, n=DIALOGUES, seed=11, max_turns=TURNS, concurrency=1)
    assert len(calls) == DIALOGUES * TURNS, run.summary
    return [calls[turn::TURNS] for turn in range(TURNS)]


def measured(start: float, texts: list[str]) -> dict[str, Any]:
    return {
        "turns_a_second": round(len(texts) / (time.perf_counter() - start), 3),
        "peak_gb": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6, 2),
        "texts": texts,
    }


def ours(rounds: list[list[Call]], precision: str, together: bool) -> dict[str, Any]:
    model = build_model("local", {"temperature": 0, "max_tokens": NEW_TOKENS, "precision": precision, "device": "cpu"})

    async def answer() -> dict[str, Any]:
        await model.complete(Call("Hello", max_tokens=2))
        start, texts = time.perf_counter(), []
        for batch in rounds:
            calls = [model.complete(call) for call in batch]
            texts += [done.text for done in (await asyncio.gather(*calls) if together else [await c for c in calls])]
        return measured(start, texts)

    return asyncio.run(answer())


def langchain(rounds: list[list[Call]]) -> dict[str, Any]:
    from langchain_huggingface import ChatHuggingFace, HuggingFacePipeline

    pipeline = HuggingFacePipeline.from_model_id(
        LOCAL,
        "text-generation",
        model_kwargs={"dtype": "float32"},
        pipeline_kwargs={"max_new_tokens": NEW_TOKENS, "do_sample": False, "return_full_text": False},
    )
    chat = ChatHuggingFace(llm=pipeline, model_id=LOCAL)
    chat.invoke("Say hello.")
    start = time.perf_counter()
    # `batch` only runs these on threads, which two cores make slower than a loop.
    return measured(start, [chat.invoke(call.text).text for batch in rounds for call in batch])


def llama_server(rounds: list[list[Call]], program: str, file: Path) -> dict[str, Any]:
    """It gets the text that our network reads, keeps prompts cached as we do, and stops at the end of the line."""
    model = build_model("local", {})
    texts = [[model.render(call) for call in batch] for batch in rounds]
    with serving(program, file, DIALOGUES) as (url, pid), ThreadPoolExecutor(DIALOGUES) as clients:

        def answer(prompt: str) -> str:
            body = {"prompt": prompt, "temperature": 0, "n_predict": NEW_TOKENS, "stop": ["\n"], "cache_prompt": True}
            with urlopen(f"{url}/completion", json.dumps(body).encode()) as response:
                return str(json.load(response)["content"])

        answer(model.render(Call("Hello")))
        result = measured(time.perf_counter(), [text for batch in texts for text in clients.map(answer, batch)])
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
    return result | {"peak_gb": round(int(peak) / 1e6, 2)}


def fidelity(rounds: list[list[Call]], written: dict[str, list[str]]) -> dict[str, float]:
    """Our int8 network against the float32 one of `transformers`, and how likely that one finds each side's text."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    from usergraph.models.local.loading import load_network
    from usergraph.models.local.sequence import Sequence

    model, tokenizer = build_model("local", {}), AutoTokenizer.from_pretrained(LOCAL)
    reference, network = (
        AutoModelForCausalLM.from_pretrained(LOCAL, dtype="float32"),
        load_network(LOCAL, "cpu", "int8"),
    )
    losses: dict[str, list[float]] = {name: [] for name in written}
    divergences, agreements = [], []
    with torch.inference_mode():
        for index, call in enumerate(call for batch in rounds for call in batch):
            asked = tokenizer.encode(model.render(call))
            for name, texts in written.items():
                answer = tokenizer.encode(texts[index])
                theirs = reference(torch.tensor([asked + answer])).logits[0, len(asked) - 1 : -1].log_softmax(-1)
                losses[name] += (-theirs[range(len(answer)), answer]).tolist()
            sequence = Sequence(list(asked), len(asked) + len(answer))
            for token, expected in zip(answer, theirs, strict=True):
                while sequence.seen < len(sequence.tokens):
                    got = network.advance([sequence])[0].log_softmax(-1)
                divergences.append(float((expected.exp() * (expected - got)).sum()))
                agreements.append(int(got.argmax() == expected.argmax()))
                sequence.tokens.append(token)
    return {
        "tokens": len(agreements),
        "same_likeliest_token": round(sum(agreements) / len(agreements), 3),
        "kl_divergence_nats": round(sum(divergences) / len(divergences), 4),
        **{f"perplexity_of_{name}_text": round(float(torch.tensor(v).mean().exp()), 3) for name, v in losses.items()},
    }


def alone(function: Any, *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


if __name__ == "__main__":
    asked = alone(prompts)
    results = {
        "local": alone(ours, asked, "int8", True),
        "local, one at a time": alone(ours, asked, "int8", False),
        "local, float32": alone(ours, asked, "float32", True),
        "ChatHuggingFace, float32": alone(langchain, asked),
    }
    with tempfile.TemporaryDirectory() as folder:
        for program in sys.argv[1:]:
            if not (file := Path(folder) / "model.gguf").exists():
                alone(convert, LOCAL, file)
            results[program] = alone(llama_server, asked, program, file)
    texts = {name: result.pop("texts") for name, result in results.items()}
    pairs = {"int8": texts["local"], "float32": texts["local, float32"]}
    results["int8 against float32"] = alone(fidelity, asked, pairs)
    for name, written in texts.items():
        both = zip(written, pairs["float32"], strict=True)
        results[name]["same_as_float32"] = sum(one.strip() == other.strip() for one, other in both)
    results["samples"] = {name: written[::5] for name, written in pairs.items()}
    print(json.dumps(results, indent=1))
