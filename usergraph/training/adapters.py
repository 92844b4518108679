"""Training a LoRA adapter with PEFT, whatever the network and its loss."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict
from safetensors.torch import save
from torch import Tensor, nn

from usergraph.support.console import notice

Example = TypeVar("Example")
_WARM_UP = 0.05
_STEPS_A_REPORT = 25
_BATCHES_SORTED_TOGETHER = 20


@dataclass(frozen=True)
class Recipe:
    """`layers` is a pattern for the linear layers that get the adapter, and `whole` are modules that learn in full."""

    layers: str
    whole: tuple[str, ...] = ()
    rank: int = 16
    learning_rate: float = 3e-4


def with_adapter(network: Any, recipe: Recipe, start: Path | None = None) -> PeftModel:
    """`network` with a new adapter, or with the one in `start`, ready to learn."""
    if start:
        return PeftModel.from_pretrained(network, start, is_trainable=True)
    config = LoraConfig(
        r=recipe.rank, lora_alpha=2 * recipe.rank, target_modules=recipe.layers, modules_to_save=list(recipe.whole)
    )
    adapted: Any = get_peft_model(network, config)
    return adapted  # type: ignore[no-any-return]


def batched(
    examples: Sequence[Example], length: Callable[[Example], int], size: int, rng: random.Random
) -> list[list[Example]]:
    """The examples in random batches, each of like lengths, so that little is padding."""
    shuffled, stride = rng.sample(examples, len(examples)), size * _BATCHES_SORTED_TOGETHER
    pools = [sorted(shuffled[at : at + stride], key=length) for at in range(0, len(shuffled), stride)]
    batches = [pool[at : at + size] for pool in pools for at in range(0, len(pool), size)]
    return rng.sample(batches, len(batches))


def train(
    network: PeftModel, batches: Sequence[Example], loss_of: Callable[[Example], Tensor], recipe: Recipe, out: Path
) -> None:
    """Take one step on each batch, at a rate that warms up and falls to nothing. `out` has the latest adapter."""
    weights: list[nn.Parameter] = [weight for weight in network.parameters() if weight.requires_grad]
    optimiser, total = torch.optim.AdamW(weights, lr=recipe.learning_rate, betas=(0.9, 0.98)), len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * total), 1, 2 * (1 - step / total))
    )
    losses = []
    for step, batch in enumerate(batches, start=1):
        (loss := loss_of(batch)).backward()
        nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if step % _STEPS_A_REPORT == 0 or step == total:
            notice(f"Step {step} of {total}: loss {sum(losses) / len(losses):.3f}")
            save_adapter(network, out)
            losses.clear()


def save_adapter(network: PeftModel, out: Path) -> None:
    """Write the adapter as PEFT reads it, in 16 bits."""
    network.active_peft_config.save_pretrained(str(out))
    weights = get_peft_model_state_dict(network, save_embedding_layers=False)
    partial = out / "adapter_model.partial"
    partial.write_bytes(save({name: weight.detach().half().cpu().contiguous() for name, weight in weights.items()}))
    partial.replace(out / "adapter_model.safetensors")
