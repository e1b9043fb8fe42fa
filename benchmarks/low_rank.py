"""Makes a pretrained reranker tunable on two cores.

Its own weights stay as they are, and are multiplied in 8 bits. Compiled, that trains nearly twice as fast.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModelForSequenceClassification

UNTUNED_LAYERS, RANK = 4, 16


def _quantised(rows: Tensor) -> tuple[Tensor, Tensor]:
    scales = rows.abs().amax(-1, keepdim=True).clamp(min=1e-20) / 127
    return (rows / scales).round().to(torch.int8), scales


def _product(inputs: Tensor, weights: Tensor, scales: Tensor) -> Tensor:
    rows, their_scales = _quantised(inputs.flatten(0, -2))
    return (torch._int_mm(rows, weights.T) * their_scales * scales.T).unflatten(0, inputs.shape[:-1])


class _Product(torch.autograd.Function):
    """Rounding has no slope, so the gradient is that of the exact product."""

    @staticmethod
    def forward(
        context: Any,
        inputs: Tensor,
        weights: Tensor,
        scales: Tensor,
        back_weights: Tensor,
        back_scales: Tensor,
    ) -> Tensor:
        context.save_for_backward(back_weights, back_scales)
        return _product(inputs, weights, scales)

    @staticmethod
    def backward(context: Any, slopes: Tensor) -> tuple[Tensor | None, ...]:
        return _product(slopes, *context.saved_tensors), None, None, None, None


class Frozen(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.bias = linear.bias
        self.weights, self.scales = map(nn.Buffer, _quantised(linear.weight))
        self.back_weights, self.back_scales = map(nn.Buffer, _quantised(linear.weight.T.contiguous()))

    def forward(self, inputs: Tensor) -> Tensor:
        product = _Product.apply(inputs, self.weights, self.scales, self.back_weights, self.back_scales)
        return product + self.bias


class Tuned(Frozen):
    """With a change of low rank."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__(linear)
        self.down = nn.Linear(linear.in_features, RANK, bias=False)
        self.up = nn.Parameter(torch.zeros(linear.out_features, RANK))

    def forward(self, inputs: Tensor) -> Tensor:
        return super().forward(inputs) + functional.linear(self.down(inputs), 2 * self.up)


def tunable(name: str) -> nn.Module:
    model = AutoModelForSequenceClassification.from_pretrained(
        name, attention_probs_dropout_prob=0.0, hidden_dropout_prob=0.0
    )
    model.roberta.requires_grad_(False)
    for number, layer in enumerate(model.roberta.encoder.layer):
        for parent in list(layer.modules()):
            for key, child in list(parent.named_children()):
                if isinstance(child, nn.Linear):
                    setattr(parent, key, (Frozen if number < UNTUNED_LAYERS else Tuned)(child))
        layer.compile(dynamic=True, fullgraph=True)
    return model


def changes(model: nn.Module) -> Iterator[tuple[str, Tensor]]:
    """The factors of each change, named as `conversion.Tuning` expects."""
    for name, each in model.roberta.named_modules():
        if isinstance(each, Tuned):
            yield f"{name}.weight.up", 2 * each.up
            yield f"{name}.weight.down", each.down.weight
