"""Linear layers with 8-bit weights, for x86 processors."""

import platform
from functools import cache

import torch
from torch import Tensor

BLOCK = 64


def is_supported() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64") and torch.backends.mkldnn.is_available()


@cache
def _hadamard() -> Tensor:
    matrix = torch.ones(1, 1)
    while len(matrix) < BLOCK:
        matrix = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), matrix)
    return matrix / float(BLOCK**0.5)


def _rotate(rows: Tensor) -> Tensor:
    return (rows.reshape(-1, BLOCK) @ _hadamard()).view(rows.shape)


class Int8Linear:
    """`x @ weight.T + bias`, with the product taken in integers.

    A language model's activations have a few channels that dwarf the rest, which would round the rest to nothing.
    Rotating inputs and weights alike spreads those channels out and leaves the product as it was. Each row has its
    own scale, so one dialogue's rounding does not depend on the others in its batch.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        rotated = _rotate(weight.float())
        self._scales = rotated.abs().amax(dim=1).clamp(min=1e-12) / 127
        integers = rotated.div_(self._scales[:, None]).round_().to(torch.int8)
        self._packed = torch.ops.onednn.qlinear_prepack(integers, [1, weight.shape[1]])
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        self._bias = None if bias is None else bias.float()
        self._middle = 128 if _sums_are_exact() else 64

    def __call__(self, x: Tensor) -> Tensor:
        x = _rotate(x)
        scale = x.abs().amax(dim=1, keepdim=True).add_(1e-12).div_(self._middle - 1)
        integers = x.div_(scale).add_(self._middle + 0.5).to(torch.uint8)
        y = _product(integers, self._middle, self._packed, self._scales, self._zeros).mul_(scale)
        return y if self._bias is None else y.add_(self._bias)


def _product(x: Tensor, middle: int, packed: Tensor, scales: Tensor, zeros: Tensor) -> Tensor:
    y: Tensor = torch.ops.onednn.qlinear_pointwise(
        x, 1.0, middle, packed, scales, zeros, None, 1.0, 0, torch.float32, "none", [], ""
    )
    return y


@cache
def _sums_are_exact() -> bool:
    """Processors without VNNI add pairs of products in 16 bits, which overflow unless the inputs keep to 7."""
    packed = torch.ops.onednn.qlinear_prepack(torch.full((BLOCK, BLOCK), 127, dtype=torch.int8), [1, BLOCK])
    x = torch.full((BLOCK, BLOCK), 255, dtype=torch.uint8)
    y = _product(x, 128, packed, torch.ones(BLOCK), torch.zeros(BLOCK, dtype=torch.long))
    return bool((y == 127 * 127 * BLOCK).all())
