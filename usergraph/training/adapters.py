"""A LoRA adapter on any network, with PEFT: adding it, making the network ready to learn, and saving it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict
from safetensors.torch import save
from torch import nn

from usergraph.models.local.adapters import WEIGHTS
from usergraph.models.local.int8 import quantise
from usergraph.support.files import write_atomically


@dataclass(frozen=True)
class Recipe:
    """The settings of a LoRA adapter and its training.

    `layers` is a pattern for the linear layers that get the adapter, and `whole` are modules that learn in full.
    """

    layers: str
    whole: tuple[str, ...] = ()
    rank: int = 16
    learning_rate: float = 3e-4


def with_adapter(network: Any, recipe: Recipe, start: Path | None = None, seed: int = 0) -> PeftModel:
    """`network` with a new LoRA adapter, or with the one in `start`, on a GPU if there is one. It seeds torch."""
    torch.manual_seed(seed)
    config = LoraConfig(
        r=recipe.rank, lora_alpha=2 * recipe.rank, target_modules=recipe.layers, modules_to_save=list(recipe.whole)
    )
    adapted: Any = (
        PeftModel.from_pretrained(network, start, is_trainable=True) if start else get_peft_model(network, config)
    )
    return adapted.to(torch.accelerator.current_accelerator(check_available=True) or "cpu")  # type: ignore[no-any-return]


def supports_bfloat16(device: torch.device) -> bool:
    """Whether the device has instructions for bfloat16, which makes it the quickest way to train there."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())


def prepare_frozen(network: PeftModel, part: nn.Module | None = None) -> PeftModel:
    """Convert the frozen linear layers of `part`, or of all of `network`, in place, and return `network`.

    They take the quickest form: bfloat16 where the device supports it, or else 8 bits.
    """
    part = network if part is None else part
    if not supports_bfloat16(next(network.parameters()).device):
        quantise(part, passes_gradients=True)
        return network
    for module in part.modules():
        if isinstance(module, nn.Linear) and not module.weight.requires_grad:
            module.to(torch.bfloat16)
    return network


def save_adapter(network: PeftModel, out: Path) -> None:
    """Write the adapter's config and its weights, in 16 bits, into the folder `out`, as PEFT reads them."""
    network.active_peft_config.save_pretrained(str(out))
    weights = get_peft_model_state_dict(network, save_embedding_layers=False)
    halves = {name: weight.detach().half().cpu().contiguous() for name, weight in weights.items()}
    write_atomically(out / WEIGHTS, [save(halves)])
