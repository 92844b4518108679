"""User turns a second of the local model and of LangChain's own, and what int8 does to the text.

    python benchmarks/local_model.py

Both get the zero-shot prompts of the same eight dialogues, two turns each, turn by turn, eight at once, greedy, with
at most 48 new tokens. Each is timed in its own process, one after the other, once it is loaded and warm.
"""

import asyncio
import json
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

from usergraph import simulate
from usergraph.models.model import Call
from usergraph.models.specs import LOCAL, build_model
from usergraph.multiwoz.ontology import ontology
from usergraph.prompts.builder import CUE, PromptStyle, turn_prompt

DIALOGUES, TURNS, NEW_TOKENS = 8, 2, 48


def prompts() -> list[list[str]]:
    """For each turn, each dialogue's prompt. The histories are the agenda user's, so they favour neither side."""
    dialogues = simulate(strategy="agenda", n=3 * DIALOGUES, seed=11).dialogues
    long = [dialogue for dialogue in dialogues if len(dialogue.turns) >= 2 * TURNS][:DIALOGUES]
    return [
        [turn_prompt(PromptStyle(), d.goal, ontology(), d.turns[: 2 * turn]) for d in long] for turn in range(TURNS)
    ]


def measured(start: float, texts: list[str]) -> dict[str, Any]:
    return {
        "turns_a_second": round(len(texts) / (time.perf_counter() - start), 3),
        "peak_gb": round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6, 2),
        "texts": texts,
    }


def ours(rounds: list[list[str]], precision: str, together: bool) -> dict[str, Any]:
    model = build_model("local", {"temperature": 0, "max_tokens": NEW_TOKENS, "precision": precision, "device": "cpu"})

    async def answer() -> dict[str, Any]:
        await model.complete(Call("Hello", max_tokens=2))
        start, texts = time.perf_counter(), []
        for batch in rounds:
            calls = [model.complete(Call(prompt, CUE, lines=1)) for prompt in batch]
            texts += [done.text for done in (await asyncio.gather(*calls) if together else [await c for c in calls])]
        return measured(start, texts)

    return asyncio.run(answer())


def langchain(rounds: list[list[str]]) -> dict[str, Any]:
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
    return measured(start, [chat.invoke(f"{prompt}\n{CUE}").text for batch in rounds for prompt in batch])


def fidelity(rounds: list[list[str]], written: dict[str, list[str]]) -> dict[str, float]:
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
        for index, prompt in enumerate(prompt for batch in rounds for prompt in batch):
            asked = tokenizer.encode(model.render(Call(prompt, CUE)))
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
    texts = {name: result.pop("texts") for name, result in results.items()}
    pairs = {"int8": texts["local"], "float32": texts["local, float32"]}
    results["int8 against float32"] = alone(fidelity, asked, pairs)
    results["samples"] = {name: written[::5] for name, written in pairs.items()}
    print(json.dumps(results, indent=1))
