"""Fetching a Hugging Face model and putting it on the best hardware at hand."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal

import torch

from usergraph.models.local import int8
from usergraph.models.local.adapters import merge_adapter
from usergraph.models.local.engine import BatchScheduler, torch_thread
from usergraph.models.local.llama import PackedLlama, is_llama
from usergraph.models.local.sequence import Network
from usergraph.models.local.stock import StockNetwork
from usergraph.schema.errors import InputError, SetupError
from usergraph.support.console import show_activity
from usergraph.support.secrets import describe_error

Precision = Literal["auto", "int8", "float32", "bfloat16"]


@contextmanager
def fetching_model(repo: str) -> Iterator[Any]:
    """A context that yields `transformers`, quiet and with its telemetry off.

    An `OSError` or a `ValueError` in its block is raised as a `SetupError` that says `repo` cannot be loaded.
    """
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import transformers

    transformers.logging.set_verbosity_error()
    try:
        yield transformers
    except (OSError, ValueError) as error:
        raise SetupError(
            f"Cannot load the model `{repo}`. Check its name, and the network on first use; `hf:FOLDER` takes a "
            f"model that is already on disk. {describe_error(error)}"
        ) from error


@cache
def load_config(repo: str) -> Any:
    """The model's transformers config, loaded once. Raises `SetupError` if it cannot be fetched."""
    with fetching_model(repo) as transformers:
        return transformers.AutoConfig.from_pretrained(repo, trust_remote_code=False)


@cache
def load_tokenizer(repo: str) -> Any:
    """The model's tokenizer, loaded once. Raises `SetupError` if it cannot be fetched."""
    with fetching_model(repo) as transformers:
        return transformers.AutoTokenizer.from_pretrained(repo, trust_remote_code=False)


@cache
def revision_of(repo: str) -> str | None:
    """The commit of the Hub that the model's files are from, or None for a folder that is no snapshot of one."""
    load_config(repo)
    with fetching_model(repo) as transformers:
        # Not from the cache alone: another process may just have moved its `main` to a commit that lacks this file.
        folder = Path(transformers.utils.cached_file(repo, "config.json")).parent
    return folder.name if folder.parent.name == "snapshots" else None


@cache
def end_tokens(repo: str) -> frozenset[int]:
    """The ids of the tokens that end an answer: each config's EOS, and the special tokens but the unknown one.

    Some models, such as Gemma, name theirs only in `generation_config.json`.
    """
    tokenizer, configs = load_tokenizer(repo), [load_config(repo).get_text_config(), load_config(repo)]
    with fetching_model(repo) as transformers, suppress(OSError):
        configs.append(transformers.GenerationConfig.from_pretrained(repo))
    ends = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
    for config in (tokenizer, *configs):
        named = getattr(config, "eos_token_id", None)
        ends.update(named if isinstance(named, list) else [named])
    return frozenset(ends - {None})


@cache
def load_scheduler(repo: str, device: str | None, precision: Precision, adapter: str | None = None) -> BatchScheduler:
    """The model's scheduler, loaded once and shared by all strategies, runs and bots with these arguments."""
    with show_activity(f"Loading {repo}"):
        return BatchScheduler(load_network(repo, device, precision, adapter))


def load_network(repo: str, device: str | None, precision: Precision, adapter: str | None = None) -> Network:
    """The model's weights, with any adapter merged, as a `PackedLlama` if possible or else a `StockNetwork`.

    "auto" is int8 where that works, bfloat16 on CUDA, and otherwise float32. Raises `InputError` for a device or
    precision that cannot be used, and `SetupError` if the model cannot be fetched.
    """
    config = load_config(repo)
    place = _resolve_device(device)
    can_quantise = place.type == "cpu" and is_llama(config) and int8.is_supported()
    if precision == "auto":
        precision = "int8" if can_quantise else "bfloat16" if place.type == "cuda" else "float32"
    elif precision == "int8" and not can_quantise:
        raise InputError("model.precision: int8 is for models of the Llama family on an x86 processor.")
    dtype = torch.bfloat16 if precision == "bfloat16" else torch.float32
    with fetching_model(repo) as transformers:
        loader = transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM
        model = loader.from_pretrained(
            repo, dtype="auto" if is_llama(config) else dtype, use_safetensors=True, trust_remote_code=False
        )
    if adapter:
        model = torch_thread.submit(merge_adapter, model, adapter).result()

    @torch.inference_mode()
    def convert() -> Network:
        """The loaded model as a `Network` on its device."""
        if is_llama(config):
            return PackedLlama(model, place, dtype, int8=precision == "int8")
        return StockNetwork(model.to(place, dtype) if adapter else model.to(place))

    return torch_thread.submit(convert).result()


def _resolve_device(name: str | None) -> torch.device:
    """The device `name` or, for None, the accelerator or else the CPU. Raises `InputError` if it cannot be used."""
    if name is None:
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"model.device: `{name}` cannot be used here. {describe_error(error)}") from error
