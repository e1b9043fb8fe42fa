"""Makes a pretrained model tunable on two cores, and tunes it.

Its own weights stay as they are, and are multiplied in 8 bits. Compiled, that trains nearly twice as fast.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

UNTUNED_LAYERS, RANK, RATE = 4, 16, 1e-3
PADDING = 1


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


def tunable(kind: Any, name: str) -> nn.Module:
    """`kind` is one of the `AutoModel` classes of transformers."""
    model = kind.from_pretrained(name, attention_probs_dropout_prob=0.0, hidden_dropout_prob=0.0)
    model.base_model.requires_grad_(False)
    for number, layer in enumerate(model.base_model.encoder.layer):
        for parent in list(layer.modules()):
            for key, child in list(parent.named_children()):
                if isinstance(child, nn.Linear):
                    setattr(parent, key, (Frozen if number < UNTUNED_LAYERS else Tuned)(child))
        layer.compile(dynamic=True, fullgraph=True)
    return model


def padded(texts: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
    """Ids and their mask. Every row is padded a little, so that one compiled graph serves all batches."""
    ids = nn.utils.rnn.pad_sequence([torch.tensor([*each, PADDING]) for each in texts], True, PADDING)
    return ids, ids != PADDING


def tune(model: nn.Module, steps: Sequence[Callable[[], Tensor]]) -> None:
    """Each step gives the loss on one batch."""
    learned = [each for each in model.parameters() if each.requires_grad]
    optimiser = torch.optim.AdamW(learned, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, RATE, len(steps), pct_start=0.08, anneal_strategy="linear", cycle_momentum=False
    )
    for number, loss in enumerate(steps):
        optimiser.zero_grad()
        loss().backward()
        nn.utils.clip_grad_norm_(learned, 1)
        optimiser.step()
        schedule.step()
        if not number % 200:
            print(f"  step {number} of {len(steps)}", flush=True)


@torch.no_grad()
def save_changes(model: nn.Module, file: Path) -> None:
    """The factors of each change, named as `conversion.Tuning` expects."""
    factors = {
        f"{name}.weight.{side}": factor.half().numpy()
        for name, each in model.base_model.named_modules()
        if isinstance(each, Tuned)
        for side, factor in (("up", 2 * each.up), ("down", each.down.weight))
    }
    np.savez_compressed(file, **factors)
