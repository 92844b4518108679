"""Linear layers with 8-bit weights, for x86 processors."""

import platform
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

BLOCK = 64
Product = Callable[[Tensor], Tensor]
"""Takes rows of inputs shifted by a zero point, rounds them down to integers, and multiplies them by the weights."""


def is_supported() -> bool:
    """Whether int8 layers can run here: on x86-64, with oneDNN."""
    return platform.machine().lower() in ("x86_64", "amd64") and torch.backends.mkldnn.is_available()


@cache
def _hadamard() -> Tensor:
    """The orthonormal Hadamard matrix of `BLOCK` rows and columns."""
    matrix = torch.ones(1, 1)
    while len(matrix) < BLOCK:
        matrix = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), matrix)
    return matrix / float(BLOCK**0.5)


def _rotate(rows: Tensor) -> Tensor:
    """`rows` with each block of `BLOCK` values multiplied by the Hadamard matrix, in the same shape."""
    return (rows.reshape(-1, BLOCK) @ _hadamard()).view(rows.shape)


class Int8Linear:
    """`x @ weight.T + bias`, with the product taken in integers.

    A language model's activations have a few channels that dwarf the rest, which would round the rest to nothing.
    Rotating inputs and weights alike spreads those channels out and leaves the product as it was. Each row has its
    own scale, so one dialogue's rounding does not depend on the others in its batch.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        """Rotate the weights, quantise each row to 8 bits, and pack them for oneDNN or FBGEMM."""
        rotated = _rotate(weight.float())
        scales = rotated.abs().amax(dim=1).clamp(min=1e-12) / 127
        integers = rotated.div_(scales[:, None]).round_().to(torch.int8)
        self._zero_point = 128 if _sums_are_exact() else 64
        by = _fbgemm_product if _has_fbgemm() and not _sums_are_exact() else _onednn_product
        self._product = by(integers, scales, self._zero_point)
        self._bias = None if bias is None else bias.float()

    def __call__(self, x: Tensor) -> Tensor:
        """The layer's float32 output for the rows of `x`, each of which is quantised with its own scale."""
        x = _rotate(x)
        scale = x.abs().amax(dim=1, keepdim=True).add_(1e-12).div_(self._zero_point - 1)
        y = self._product(x.div_(scale).add_(self._zero_point + 0.5)).mul_(scale)
        return y if self._bias is None else y.add_(self._bias)


class _FrozenLinear(nn.Module):
    """An `Int8Linear` in place of an `nn.Linear`. Gradients pass through it in integers, so an adapter can learn."""

    def __init__(self, linear: nn.Linear, *, passes_gradients: bool) -> None:
        """Quantise the layer's weights and, with `passes_gradients`, their transpose for the backward pass."""
        super().__init__()
        self.product = Int8Linear(linear.weight.detach(), None if linear.bias is None else linear.bias.detach())
        self.transposed = Int8Linear(linear.weight.detach().T) if passes_gradients else None

    def forward(self, x: Tensor) -> Tensor:
        """The int8 layer's output for `x`, with a gradient for `x` alone."""
        y: Tensor = _Int8Function.apply(x, self)
        return y


class _Int8Function(torch.autograd.Function):
    """The autograd function of a `_FrozenLinear`, with both passes in integers."""

    @staticmethod
    def forward(context: Any, x: Tensor, layer: Any) -> Tensor:
        """The layer's output for `x`. The layer is kept for the backward pass."""
        context.layer = layer
        return _by_rows(layer.product, x)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        """The gradient for the input, by the transposed int8 weights, and None for the layer."""
        return _by_rows(context.layer.transposed, gradients[0]), None


def _by_rows(linear: Int8Linear, x: Tensor) -> Tensor:
    """`linear` applied along the last dimension of `x`, which may have any leading ones."""
    return linear(x.reshape(-1, x.shape[-1])).view(*x.shape[:-1], -1)


def quantise(module: nn.Module, *, passes_gradients: bool = False) -> None:
    """Replace the frozen CPU linear layers in `module`, at any depth, by int8 ones, if the processor allows it."""
    for name, child in module.named_children() if is_supported() else ():
        if not isinstance(child, nn.Linear):
            quantise(child, passes_gradients=passes_gradients)
        elif not child.weight.requires_grad and child.weight.device.type == "cpu":
            setattr(module, name, _FrozenLinear(child, passes_gradients=passes_gradients))


def _onednn_product(weights: Tensor, scales: Tensor, middle: int) -> Product:
    """A function that multiplies quantised rows, whose zero point is `middle`, by these weights with oneDNN."""
    packed = torch.ops.onednn.qlinear_prepack(weights, [1, weights.shape[1]])
    zeros = torch.zeros(len(weights), dtype=torch.long)
    return lambda x: torch.ops.onednn.qlinear_pointwise(
        x.to(torch.uint8), 1.0, middle, packed, scales, zeros, None, 1.0, 0, torch.float32, "none", [], ""
    )


def _fbgemm_product(weights: Tensor, scales: Tensor, middle: int) -> Product:
    """A function that gives the same product as `_onednn_product`'s, to the last bit, with FBGEMM.

    Without VNNI, oneDNN takes four times as long over a few rows.
    """
    with warnings.catch_warnings(action="ignore"):
        zeros = torch.zeros(len(weights), dtype=torch.long)
        packed = torch.ops.quantized.linear_prepack(
            torch._make_per_channel_quantized_tensor(weights, scales.double(), zeros, 0), None
        )
    multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32
    return lambda x: multiply(x.floor_().sub_(middle), 1.0, middle, packed)


def _has_fbgemm() -> bool:
    """Whether torch still has its quantised tensors, which it has deprecated, and multiplies them by FBGEMM."""
    return hasattr(torch, "_make_per_channel_quantized_tensor") and torch.backends.quantized.engine in ("x86", "fbgemm")


@cache
def _sums_are_exact() -> bool:
    """Whether oneDNN multiplies full 8-bit inputs without overflow on this processor.

    Without VNNI, pairs of products are added in 16 bits, which leaves the inputs 7.
    """
    product = _onednn_product(torch.full((BLOCK, BLOCK), 127, dtype=torch.int8), torch.ones(BLOCK), 128)
    return bool((product(torch.full((BLOCK, BLOCK), 255.0)) == 127 * 127 * BLOCK).all())
