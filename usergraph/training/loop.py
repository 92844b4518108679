"""The training loop, whatever the network and its loss."""

import hashlib
import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, TypeVar

import torch
from peft import PeftModel
from torch import Tensor, nn

from usergraph.support.console import print_notice
from usergraph.training.adapters import Recipe, save_adapter, supports_bfloat16
from usergraph.training.folder import AdapterFolder

Example = TypeVar("Example")
_WARM_UP = 0.05
_SECONDS_A_CHECKPOINT = 60
_BATCHES_SORTED_TOGETHER = 20


@dataclass(frozen=True)
class TrainingJob:
    """The user's settings for one training. It ends after `epochs` or `minutes`, whichever comes first."""

    folder: AdapterFolder
    model: str | None = None
    epochs: float | None = None
    minutes: float | None = None
    seed: int = 0

    def fingerprint(self, base: str, examples: object) -> dict[str, Any]:
        """What must be unchanged for a training to resume: the base model, a hash of the data, the limits, the seed."""
        data = hashlib.sha256(repr(examples).encode()).hexdigest()
        return {"model": base, "data": data, "epochs": self.epochs, "minutes": self.minutes, "seed": self.seed}

    def shuffled_epochs(self, examples: Sequence[Example], default: float) -> list[Example]:
        """The examples repeated for `self.epochs`, or else `default`, epochs, shuffled anew for each.

        A fraction of an epoch gives that share of the examples.
        """
        rng, epochs = random.Random(self.seed), self.epochs or default
        drawn = [example for _ in range(math.ceil(epochs)) for example in rng.sample(examples, len(examples))]
        return drawn[: math.ceil(epochs * len(examples))]


def batches_by_length(
    examples: Sequence[Example], length: Callable[[Example], int], size: int, rng: random.Random
) -> list[list[Example]]:
    """The examples in batches of up to `size`, in random order. Each has like lengths, so that little is padding."""
    shuffled, stride = rng.sample(examples, len(examples)), size * _BATCHES_SORTED_TOGETHER
    pools = [sorted(shuffled[at : at + stride], key=length) for at in range(0, len(shuffled), stride)]
    batches = [pool[at : at + size] for pool in pools for at in range(0, len(pool), size)]
    return rng.sample(batches, len(batches))


def train_adapter(
    network: PeftModel,
    batches: Sequence[Example],
    loss_of: Callable[[Example], Tensor],
    recipe: Recipe,
    job: TrainingJob,
) -> None:
    """Take one optimiser step on each batch, until they or `job.minutes` run out, and write the adapter.

    It goes to `job.folder`, which is then marked as finished, also if time ran out. The learning rate warms up, and
    later falls to zero. A checkpoint is written each minute and at Ctrl-C, and a training that has one resumes from it.
    """
    weights: list[nn.Parameter] = [weight for weight in network.parameters() if weight.requires_grad]
    optimiser, device = torch.optim.AdamW(weights, betas=(0.9, 0.98), fused=True), weights[0].device
    torch.set_flush_denormal(True)  # Gradients that all but vanish would slow the processor down.
    at, losses = job.folder.restore(weights, optimiser), []
    started, saved = time.monotonic() - at.seconds, at.seconds
    print_notice(
        f"Resuming after step {at.steps}." if at.steps else f"Training on {device.type}: {len(batches)} steps at most."
    )

    def share_done(steps: float) -> float:
        """The share of the training that is done after `steps`, by steps or by time, whichever is further."""
        return max(steps / len(batches), at.seconds / (60 * (job.minutes or math.inf)))

    try:
        while share_done(at.steps) < 1:
            share = min(share_done(at.steps + 0.5), 1)
            optimiser.param_groups[0]["lr"] = recipe.learning_rate * min(share / _WARM_UP, 1, 2 * (1 - share))
            with torch.autocast(device.type, torch.bfloat16, enabled=supports_bfloat16(device)):
                loss = loss_of(batches[at.steps])
            loss.backward()
            nn.utils.clip_grad_norm_(weights, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            losses.append(loss.item())
            at.steps, at.seconds = at.steps + 1, time.monotonic() - started
            if (share := min(share_done(at.steps), 1)) == 1 or at.seconds - saved > _SECONDS_A_CHECKPOINT:
                job.folder.save_checkpoint(weights, optimiser, at)
                save_adapter(network, job.folder.path)
                left = at.seconds * (1 - share) / share / 60
                print_notice(f"Step {at.steps}, {share:.0%} done, about {left:.0f} min left: loss {fmean(losses):.3f}")
                saved, losses = at.seconds, []
    except KeyboardInterrupt:
        if at.steps:
            job.folder.save_checkpoint(weights, optimiser, at)
        raise
    save_adapter(network, job.folder.path)
    job.folder.finish(at)
