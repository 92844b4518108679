"""A fast forward pass for the Llama family: many sequences at once, without padding."""

import math
import mmap
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from usergraph.models.local.int8 import BLOCK, Int8Linear
from usergraph.models.local.sequence import Sequence

Linear = Callable[[Tensor], Tensor]
_MOST_TOKENS_PER_PASS = 512


def is_llama(config: Any) -> bool:
    """Whether `PackedLlama` can run this model.

    It must be Llama, Mistral or Qwen2, with SiLU, no sliding window, and sizes that are multiples of `BLOCK`.
    """
    return (
        config.model_type in ("llama", "mistral", "qwen2")
        and config.hidden_act == "silu"
        and not getattr(config, "sliding_window", None)
        and config.hidden_size % BLOCK == config.intermediate_size % BLOCK == 0
    )


class _Layer(NamedTuple):
    """The weights of one decoder layer, with its projections fused."""

    attention_norm: Tensor
    query_key_value: Linear
    attention_out: Linear
    mlp_norm: Tensor
    gate_up: Linear
    down: Linear


class PackedLlama:
    """A Llama-family network that runs many sequences in one pass.

    The new tokens of all sequences pass the linear layers as one matrix; attention is each sequence's own.
    """

    def __init__(self, model: Any, device: torch.device, dtype: torch.dtype, *, int8: bool) -> None:
        """Take the weights of a transformers model onto `device`, fused and, with `int8`, quantised."""

        def linear(*parts: Any) -> Linear:
            """One linear function for the layers `parts`, whose outputs it gives side by side."""
            weight = torch.cat([part.weight for part in parts])
            bias = None if parts[0].bias is None else torch.cat([part.bias for part in parts]).to(device, dtype)
            if int8:
                return Int8Linear(weight, bias)
            return partial(functional.linear, weight=weight.to(device, dtype), bias=bias)

        config, body = model.config, model.model
        self._device, self._dtype = device, dtype
        self._heads, self._kv_heads = config.num_attention_heads, config.num_key_value_heads
        self._head_size = body.layers[0].self_attn.head_dim
        self._epsilon = config.rms_norm_eps
        self._embedding = body.embed_tokens.weight.to(device, copy=True)
        self._rotary = body.rotary_emb.to(device)
        self._layers = [
            _Layer(
                layer.input_layernorm.weight.to(device, dtype),
                linear(layer.self_attn.q_proj, layer.self_attn.k_proj, layer.self_attn.v_proj),
                linear(layer.self_attn.o_proj),
                layer.post_attention_layernorm.weight.to(device, dtype),
                linear(layer.mlp.gate_proj, layer.mlp.up_proj),
                linear(layer.mlp.down_proj),
            )
            for layer in body.layers
        ]
        self._final_norm = body.norm.weight.to(device, dtype)
        self._output = linear(model.lm_head)
        self.bytes_per_token: int = len(self._layers) * 2 * self._kv_heads * self._head_size * dtype.itemsize

    def share_prefix(self, sequence: Sequence, donor: Sequence, length: int) -> None:
        """Copy the first `length` tokens' keys and values from `donor`, and mark those tokens as read."""
        self._cache(sequence)[:, :, :length] = donor.cache[:, :, :length]
        sequence.seen = length

    def advance(self, sequences: list[Sequence]) -> Tensor:
        """Read up to 512 more tokens of each sequence, and return a row of next-token logits for each."""
        fresh = [s.tokens[s.seen : s.seen + _MOST_TOKENS_PER_PASS] for s in sequences]
        counts = [len(tokens) for tokens in fresh]
        places = [s.seen + offset for s, count in zip(sequences, counts, strict=True) for offset in range(count)]
        last = torch.tensor(counts, device=self._device).cumsum(0) - 1

        def attend(depth: int, heads: Tensor) -> Tensor:
            """The attention output of layer `depth` for the packed tokens, each sequence's by itself."""
            return torch.cat(
                [self._attend(s, depth, own) for s, own in zip(sequences, heads.split(counts), strict=True)]
            )

        x = self._run_layers([token for tokens in fresh for token in tokens], places, attend)
        for sequence, own in zip(sequences, x.split(counts), strict=True):
            sequence.seen += len(own)
            if sequence.states is not None:
                sequence.states.append(self._norm(own, self._final_norm))
        return self._output(self._norm(x[last], self._final_norm))

    def look_ahead(self, sequence: Sequence, tokens: list[int]) -> Tensor:
        """The last hidden state that each of `tokens` would have if it came next. `sequence` is unchanged.

        All go in one pass, at the same position. Each attends to the cache and to itself.
        """
        itself = torch.eye(len(tokens), dtype=torch.bool, device=self._device)
        visible = torch.cat([itself.new_ones(len(tokens), sequence.seen), itself], dim=1)

        def attend(depth: int, heads: Tensor) -> Tensor:
            """The attention output of layer `depth` for the candidates, without writing to the cache."""
            queries, own = heads[None].transpose(1, 2).tensor_split([self._heads], dim=1)
            keys, values = torch.cat([sequence.cache[depth : depth + 1, :, : sequence.seen], own], 2).chunk(2, dim=1)
            mixed = functional.scaled_dot_product_attention(queries, keys, values, attn_mask=visible, enable_gqa=True)
            return mixed.transpose(1, 2).reshape(len(tokens), -1)

        return self._norm(self._run_layers(tokens, [sequence.seen] * len(tokens), attend), self._final_norm)

    def _run_layers(self, tokens: list[int], places: list[int], attend: Callable[[int, Tensor], Tensor]) -> Tensor:
        """The hidden states of `tokens` at positions `places` after all layers, before the final norm."""
        x: Tensor = self._embedding[tokens].to(self._dtype)
        cos, sin = (wave[0, :, None] for wave in self._rotary(x, torch.tensor([places], device=self._device)))
        half, rotated_heads = self._head_size // 2, self._heads + self._kv_heads
        sin = torch.cat([-sin[..., :half], sin[..., half:]], dim=-1)
        for depth, layer in enumerate(self._layers):
            heads = layer.query_key_value(self._norm(x, layer.attention_norm)).view(len(x), -1, self._head_size)
            heads[:, :rotated_heads] = torch.addcmul(
                heads[:, :rotated_heads] * cos, heads[:, :rotated_heads].roll(half, -1), sin
            )
            x += layer.attention_out(attend(depth, heads))
            gate, up = layer.gate_up(self._norm(x, layer.mlp_norm)).chunk(2, dim=1)
            x += layer.down(functional.silu(gate).mul_(up))
        return x

    def _attend(self, sequence: Sequence, depth: int, heads: Tensor) -> Tensor:
        """The causal attention output for a sequence's new tokens in layer `depth`.

        `heads` holds their queries, keys and values. The keys and values are written to the cache.
        """
        count, start = len(heads), sequence.seen
        cache = self._cache(sequence)[depth : depth + 1, :, : start + count]
        cache[0, :, start:] = heads[:, self._heads :].transpose(0, 1)
        keys, values = cache.chunk(2, dim=1)
        if count == 1:
            # The heads that share a key are put as that key's queries, so the cache is read once.
            queries = heads[:, : self._heads].view(1, self._kv_heads, -1, self._head_size)
            return functional.scaled_dot_product_attention(queries, keys, values).reshape(1, -1)
        visible = torch.ones(count, start + count, dtype=torch.bool, device=self._device).tril(start) if start else None
        queries = heads[None, :, : self._heads].transpose(1, 2)
        mixed = functional.scaled_dot_product_attention(
            queries, keys, values, attn_mask=visible, is_causal=not start, enable_gqa=True
        )
        return mixed.transpose(1, 2).reshape(count, -1)

    def _cache(self, sequence: Sequence) -> Tensor:
        """The sequence's key-value cache, which is allocated for its whole capacity on first use."""
        if sequence.cache is None:
            shape = (len(self._layers), 2 * self._kv_heads, sequence.capacity, self._head_size)
            sequence.cache = _allocate(shape, self._dtype, self._device)
        cache: Tensor = sequence.cache
        return cache

    def _norm(self, x: Tensor, weight: Tensor) -> Tensor:
        """`x` RMS-normalised and scaled by `weight`."""
        return functional.rms_norm(x, weight.shape, weight, self._epsilon)


def _allocate(shape: tuple[int, ...], dtype: torch.dtype, device: torch.device) -> Tensor:
    """An uninitialised tensor, which on the CPU has a memory mapping of its own.

    Blocks of ever-changing size would fragment the heap, which never shrinks.
    """
    if device.type != "cpu":
        return torch.empty(shape, dtype=dtype, device=device)
    pages = mmap.mmap(-1, math.prod(shape) * dtype.itemsize, access=mmap.ACCESS_COPY)
    return torch.frombuffer(pages, dtype=dtype).view(shape)
