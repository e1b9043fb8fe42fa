"""Makes a pretrained reranker tunable on two cores.

Its own weights stay as they are, and are multiplied in 8 bits. Compiled, that trains nearly twice as fast.
"""

import torch
from torch import nn
from torch.nn import functional
from transformers import AutoModelForSequenceClassification

UNTUNED_LAYERS, RANK = 4, 16


def _quantised(rows):
    scales = rows.abs().amax(-1, keepdim=True).clamp(min=1e-20) / 127
    return (rows / scales).round().to(torch.int8), scales


def _product(inputs, weights, scales):
    rows, their_scales = _quantised(inputs.flatten(0, -2))
    return (torch._int_mm(rows, weights.T) * their_scales * scales.T).unflatten(0, inputs.shape[:-1])


class _Product(torch.autograd.Function):
    """Rounding has no slope, so the gradient is that of the exact product."""

    @staticmethod
    def forward(context, inputs, weights, scales, back_weights, back_scales):
        context.save_for_backward(back_weights, back_scales)
        return _product(inputs, weights, scales)

    @staticmethod
    def backward(context, slopes):
        return _product(slopes, *context.saved_tensors), None, None, None, None


class Frozen(nn.Module):
    def __init__(self, linear):
        super().__init__()
        self.bias = linear.bias
        self.weights, self.scales = map(nn.Buffer, _quantised(linear.weight))
        self.back_weights, self.back_scales = map(nn.Buffer, _quantised(linear.weight.T.contiguous()))

    def forward(self, inputs):
        return (
            _Product.apply(inputs, self.weights, self.scales, self.back_weights, self.back_scales) + self.bias
        )


class Tuned(Frozen):
    """With a change of low rank."""

    def __init__(self, linear):
        super().__init__(linear)
        self.down = nn.Linear(linear.in_features, RANK, bias=False)
        self.up = nn.Parameter(torch.zeros(linear.out_features, RANK))

    def forward(self, inputs):
        return super().forward(inputs) + functional.linear(self.down(inputs), 2 * self.up)


def tunable(name):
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


def changes(model):
    """The factors of each change, named as `conversion.Tuning` expects."""
    for name, each in model.roberta.named_modules():
        if isinstance(each, Tuned):
            yield f"{name}.weight.up", 2 * each.up
            yield f"{name}.weight.down", each.down.weight
