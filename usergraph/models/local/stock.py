"""Running any model outside the Llama family, such as Flan-T5, by its own forward pass, one sequence at a time."""

import inspect
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor

from usergraph.models.local.sequence import Sequence


class StockNetwork:
    """A `Network` that runs a transformers model by its own forward pass."""

    def __init__(self, model: Any) -> None:
        self._model = model
        # transformers is renaming this argument.
        self._cache_name = "cache" if "cache" in inspect.signature(model.forward).parameters else "past_key_values"
        config = model.config.get_text_config()
        self.bytes_per_token: int = 2 * config.num_hidden_layers * config.hidden_size * model.dtype.itemsize

    def share_prefix(self, sequence: Sequence, donor: Sequence, length: int) -> None:
        """Do nothing: an encoder reads both ways and some caches cannot be cut, so prompts are read afresh."""

    def advance(self, sequences: list[Sequence]) -> Tensor:
        """Read the unread tokens of each sequence in turn, and return a row of next-token logits for each."""
        return torch.stack([self._advance_one(sequence) for sequence in sequences])

    def look_ahead(self, sequence: Sequence, tokens: list[int]) -> Tensor:
        """The last hidden state that each of `tokens` would have if it came next. `sequence` is unchanged.

        Each token is read into a copy of the cache, since not every kind can be cut back or batched.
        """
        states: list[Tensor] = []
        for token in tokens:
            cache = sequence.cache | {self._cache_name: deepcopy(sequence.cache[self._cache_name])}
            self._advance_one(Sequence([*sequence.tokens, token], sequence.capacity, sequence.seen, cache, states))
        return torch.cat(states)

    def _advance_one(self, sequence: Sequence) -> Tensor:
        """Read the sequence's unread tokens into its cache, and return the logits of the next token."""
        model, carried = self._model, sequence.cache or {}
        fresh = torch.tensor([sequence.tokens[sequence.seen :]], device=model.device)
        if not model.config.is_encoder_decoder:
            inputs = {"input_ids": fresh}
        elif carried:
            inputs = {"decoder_input_ids": fresh}
        else:
            carried = {"encoder_outputs": model.get_encoder()(input_ids=fresh)}
            inputs = {"decoder_input_ids": fresh.new_tensor([[model.config.decoder_start_token_id]])}
        output = model(**inputs, **carried, use_cache=True, output_hidden_states=sequence.states is not None)
        if sequence.states is not None:
            sequence.states.append(output.get("decoder_hidden_states", output.get("hidden_states"))[-1][0])
        sequence.cache = {**carried, self._cache_name: output.get("past_key_values", output.get("cache"))}
        sequence.seen = len(sequence.tokens)
        logits: Tensor = output.logits[0, -1]
        return logits
