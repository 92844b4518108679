"""Tuning a causal language model on texts of which only some parts are to be learnt."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import torch
from peft.helpers import disable_input_dtype_casting
from torch import Tensor
from torch.nn.functional import cross_entropy

from usergraph.models.local.loading import fetching_model, load_config, load_tokenizer
from usergraph.schema.errors import InputError


class Span(NamedTuple):
    """A part of a training text, which the model either learns to write or is only given."""

    text: str
    is_target: bool = False


class Pack(NamedTuple):
    """Several texts as a tree of tokens, in which a beginning that they share stands once.

    `paths` has the places of each text's tokens, and `targets` maps each place to learn to the place before it.
    """

    tokens: list[int]
    paths: list[list[int]]
    targets: dict[int, int]


def load_causal_model(repo: str) -> Any:
    """The float32 network of a Hugging Face causal language model, with attention that reads a `Pack`.

    Raises `InputError` for an encoder-decoder.
    """
    if load_config(repo).is_encoder_decoder:
        raise InputError(f"--model: {repo} is an encoder-decoder. Training needs a model that continues text.")
    with fetching_model(repo) as transformers:
        transformers.AttentionInterface.register("along_paths", _attend_along_paths)
        return transformers.AutoModelForCausalLM.from_pretrained(
            repo, dtype=torch.float32, attn_implementation="along_paths", use_safetensors=True, trust_remote_code=False
        )


def pack(texts: Iterable[Sequence[Span]], repo: str, *, add_special_tokens: bool = True) -> Pack:
    """The texts tokenised for `repo` and merged into one `Pack`, in which a shared beginning stands once.

    Each is tokenised whole, as it will be when the model is used. A token is a target if it overlaps a target span,
    unless it is its text's first.
    """
    packed, places = Pack([], [], {}), dict[tuple[int, int], int]()
    for spans in texts:
        is_target = [span.is_target for span in spans for _ in span.text]
        whole, path, known = "".join(span.text for span in spans), [-1], len(places)
        encoded = load_tokenizer(repo)(whole, add_special_tokens=add_special_tokens, return_offsets_mapping=True)
        for token, (start, end) in zip(encoded.input_ids, encoded.offset_mapping, strict=True):
            path.append(places.setdefault((path[-1], token), len(places)))
            if path[2:] and any(is_target[start:end]):
                packed.targets[path[-1]] = path[-2]
        if len(places) > known:
            packed.paths.append(path[1:])
    return packed._replace(tokens=[token for _, token in places])


def pack_loss(model: Any, packed: Pack) -> Tensor:
    """The model's mean cross-entropy on the pack's targets. Each token sees only those before it in its own text."""
    positions = {place: position for path in packed.paths for position, place in enumerate(path)}
    as_tensor = partial(torch.tensor, device=model.device)
    tokens = as_tensor(packed.tokens)
    with disable_input_dtype_casting(model):
        logits = model(
            input_ids=tokens[None],
            position_ids=as_tensor([[positions[place] for place in range(len(tokens))]]),
            logits_to_keep=as_tensor(list(packed.targets.values())),
            paths=list(map(as_tensor, packed.paths)),
            use_cache=False,
        ).logits
    return cross_entropy(logits[0].float(), tokens[list(packed.targets)])


def _attend_along_paths(
    layer: Any, query: Tensor, key: Tensor, value: Tensor, mask: Any, *, scaling: float, paths: list[Tensor], **_: Any
) -> tuple[Tensor, None]:
    """Causal attention within each path of a `Pack`, as the (output, None) that `transformers` expects.

    `mask` is ignored. One mask over the whole tree would take four times as long.
    """
    ends = [0, *(int(path[-1]) + 1 for path in paths)]
    queries, mixed = (query[0] * scaling).split([end - start for start, end in pairwise(ends)], dim=1), []
    for path, own in zip(paths, queries, strict=True):
        heads, count, size = own.shape
        scores = own.reshape(key.shape[1], -1, size) @ key[0].index_select(1, path).mT
        later = scores.new_full((count, len(path)), -torch.inf).triu(len(path) - count + 1)
        weights = (scores.view(heads, count, -1) + later).softmax(-1, dtype=scores.dtype).view_as(scores)
        mixed.append((weights @ value[0].index_select(1, path)).view(heads, count, -1))
    return torch.cat(mixed, dim=1).transpose(0, 1)[None], None
