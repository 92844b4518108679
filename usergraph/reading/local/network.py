"""The reader's network: an NLI encoder with an adapter, and heads that read a reply for one task in one pass."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from usergraph.models.local.int8 import quantise
from usergraph.models.local.loading import fetching_model
from usergraph.reading.local.base import BASE, REVISION
from usergraph.reading.local.encoding import Encoder, Window
from usergraph.reading.local.labels import OUTCOMES, QUESTION_KINDS, ROLES

_HEAD_WIDTH = 128


class Scores(NamedTuple):
    """Logits, each with the window as its first dimension."""

    outcome: Tensor
    evidence: Tensor
    """By token: whether it shows the outcome."""
    question: Tensor
    """By token: the kind of question that it is part of."""
    asked: Tensor
    """By slot: whether the reply asks for it."""
    role: Tensor
    """By slot and token: what the token is to the slot."""


class Heads(nn.Module):
    """The output layers, which score the outcome, its evidence, questions, asked slots and tokens' roles."""

    def __init__(self, width: int) -> None:
        """Create the untrained layers, for encoder states of size `width`."""
        super().__init__()
        self.outcome = nn.Linear(3 * width, len(OUTCOMES))
        self.token = nn.Linear(width, 1 + len(QUESTION_KINDS))
        self.asked = nn.Linear(width, 1)
        self.token_side, self.slot_side = nn.Linear(width, 2 * _HEAD_WIDTH), nn.Linear(width, 2 * _HEAD_WIDTH)
        self.role = nn.Linear(2 * _HEAD_WIDTH, len(ROLES))

    def forward(self, states: Tensor, in_reply: Tensor, in_task: Tensor, in_slot: Tensor) -> Scores:
        """The logits for the encoder's `states`.

        `in_reply` masks the reply's tokens. `in_task` and `in_slot` are weights that average the task's tokens and each
        slot's.
        """
        tokens = self.token(states)
        evidence = tokens[..., 0].masked_fill(~in_reply, -1e4)
        shown, task, slots = evidence.softmax(-1)[:, None] @ states, in_task[:, None] @ states, in_slot @ states
        outcome = self.outcome(torch.cat([states[:, 0], shown[:, 0], task[:, 0]], dim=-1))
        token_sum, token_product = self.token_side(states)[:, None].chunk(2, dim=-1)
        slot_sum, slot_product = self.slot_side(slots)[:, :, None].chunk(2, dim=-1)
        pairs = torch.cat([nn.functional.gelu(token_sum + slot_sum), token_product * slot_product], dim=-1)
        return Scores(outcome, evidence, tokens[..., 1:], self.asked(slots)[..., 0], self.role(pairs))


class ReplyNetwork(nn.Module):
    """The encoder `body` with `Heads` on top."""

    def __init__(self, body: Any) -> None:
        super().__init__()
        self.body, self.heads = body, Heads(body.config.hidden_size)

    def forward(self, windows: Sequence[Window]) -> Scores:
        """The logits for a batch of windows, which are padded to the longest."""
        device = self.body.device
        ids = pad_sequence([torch.tensor(window.ids) for window in windows], batch_first=True).to(device)
        is_token = torch.arange(ids.shape[1])[None] < torch.tensor([len(window.ids) for window in windows])[:, None]
        in_reply, in_task = torch.zeros_like(is_token), torch.zeros(is_token.shape)
        in_slot = torch.zeros(len(windows), max(len(window.slots) for window in windows), ids.shape[1])
        for row, window in enumerate(windows):
            end = window.first + len(window.offsets)
            in_reply[row, window.first : end + 1] = True
            task = range(end + 1, window.slots[0].start if window.slots else len(window.ids))
            in_task[row, task.start : task.stop] = 1 / len(task)
            for place, name in enumerate(window.slots):
                in_slot[row, place, name.start : name.stop] = 1 / len(name)
        states = self._encode(ids, is_token.to(device))
        scores: Scores = self.heads(states, in_reply.to(device), in_task.to(device), in_slot.to(device))
        return scores

    def _encode(self, ids: Tensor, is_token: Tensor) -> Tensor:
        """The last layer's states, with only the relative positions that the text needs.

        DeBERTa's own loop scores all 512, however short the text.
        """
        encoder, states = self.body.encoder, self.body.embeddings(input_ids=ids, mask=is_token)
        positions = encoder.get_rel_embedding()
        middle = len(positions) // 2
        span = min(ids.shape[1], middle)
        mask, relative = encoder.get_attention_mask(is_token), encoder.get_rel_pos(states)
        for layer in encoder.layer:
            layer.attention.self.pos_ebd_size = span
            states = layer(states, mask, relative_pos=relative, rel_embeddings=positions[middle - span : middle + span])
            states = states[0]
        encoded: Tensor = states
        return encoded


def load_base() -> tuple[ReplyNetwork, Encoder]:
    """The network without an adapter, its heads untrained, and its tokeniser."""
    with fetching_model(BASE) as transformers:
        tokenizer = transformers.AutoTokenizer.from_pretrained(BASE, revision=REVISION)
        body = transformers.AutoModel.from_pretrained(BASE, revision=REVISION, use_safetensors=True, dtype="float32")
    return ReplyNetwork(body).eval(), Encoder(tokenizer)


def load_trained(adapter: Path) -> tuple[ReplyNetwork, Encoder]:
    """The network with `adapter` merged in, in 8 bits where the processor has them, and its tokeniser."""
    from peft import PeftModel

    base, encoder = load_base()
    network: Any = PeftModel.from_pretrained(base, adapter, torch_device="cpu").merge_and_unload()
    quantise(network.body.encoder)
    return network.eval(), encoder
