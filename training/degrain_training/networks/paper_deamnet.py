"""DeamNet at the paper's size. Attribute names are those of the authors' checkpoints.

With `folded`, the same weights give the same output from less arithmetic. The folding is part
of the forward pass, so an exported graph still takes the authors' tensors as they are, and the
runtime folds them once when it loads the graph.
"""

from collections.abc import Callable, Iterator
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .deamnet import unroll
from .layers import conv, joined, mix

WIDTH = 64
SQUEEZED = 4
LEVELS = 4


class Conv(nn.Module):
    def __init__(self, inputs: int = WIDTH, outputs: int = WIDTH, kernel: int = 3) -> None:
        super().__init__()
        self.conv2d = conv(inputs, outputs, kernel)

    def forward(self, x: Tensor) -> Tensor:
        return self.conv2d(x)


class ConvRelu(nn.Module):
    def __init__(self, stride: int = 1) -> None:
        super().__init__()
        self.block = nn.Sequential(conv(WIDTH, WIDTH, 3, stride), nn.ReLU())

    def forward(self, x: Tensor) -> Tensor:
        return self.block(x)


class Transform(nn.Module):
    """Holds the layers of T or of L, which apply them in opposite orders."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.ext = Conv(inputs, outputs)
        self.pre = nn.Sequential(Conv(), nn.ReLU(), Conv())

    def refine(self, x: Tensor) -> Tensor:
        return x + self.pre(x)


class Up(nn.Module):
    """Nearest ×2, Conv, ReLU."""

    def __init__(self, folded: bool) -> None:
        super().__init__()
        self.folded = folded
        self.conv2d = ConvRelu()

    def forward(self, x: Tensor) -> Tensor:
        if not self.folded:
            return self.conv2d(F.interpolate(x, scale_factor=2))
        # Of the three taps along an axis, two always fall on one coarse pixel. So each of the
        # four output phases is a 2×2 Conv, on a grid that is one pixel larger.
        weight, bias = self.conv2d.block[0].parameters()
        taps = torch.tensor([[[1.0, 1, 0], [0, 0, 1]], [[1, 0, 0], [0, 1, 1]]])
        merge = torch.einsum("pay,qbx->yxpqab", taps, taps).reshape(9, 16)
        phases = (weight.reshape(-1, 9) @ merge).reshape(WIDTH, WIDTH, 4, 4).transpose(1, 2)
        biases = (bias[:, None] * torch.ones(4)).reshape(-1)
        coarse = F.relu(F.conv2d(x, phases.reshape(4 * WIDTH, WIDTH, 2, 2), biases, padding=1))
        return F.pixel_shuffle(coarse, 2)[:, :, 1:-1, 1:-1]


def squeeze_and_expand() -> nn.Sequential:
    return nn.Sequential(Conv(outputs=SQUEEZED), nn.ReLU(), Conv(inputs=SQUEEZED), nn.Sigmoid())


class Weights(nn.Module):
    """The layers that stage gates and DEAMs both begin with."""

    def __init__(self, folded: bool) -> None:
        super().__init__()
        self.folded = folded
        self.cat = Conv(2 * WIDTH, WIDTH, 1)
        self.C = Conv()

    def weigh(self, a: Tensor, b: Tensor, rest: nn.Sequential) -> Tensor:
        if not self.folded:
            return rest(self.cat(torch.cat([self.C(a), b], 1)))
        # The squeezing Conv is a 1×1 Conv to each of its 4×9 taps, then a sum of shifted taps.
        # The 1×1 part folds into the two layers before it. The sum keeps the zero padding
        # between them, which a single 5×5 kernel would get wrong at the borders.
        c_weight, c_bias = self.C.parameters()
        cat_weight, cat_bias = self.cat.parameters()
        weight, bias = rest[0].parameters()
        count = SQUEEZED * 9
        taps = weight.permute(0, 2, 3, 1).reshape(count, WIDTH)
        joined = taps @ cat_weight.reshape(WIDTH, -1)
        from_a, from_b = joined[:, :WIDTH], joined[:, WIDTH:]
        kernel = (from_a @ c_weight.reshape(WIDTH, -1)).reshape(count, WIDTH, 3, 3)
        tapped = F.conv2d(a, kernel, from_a @ c_bias + taps @ cat_bias, padding=1)
        tapped = tapped + F.conv2d(b, from_b.reshape(count, WIDTH, 1, 1))
        shifts = torch.eye(count).reshape(SQUEEZED, 9, count).transpose(1, 2)
        x = F.conv2d(tapped, shifts.reshape(SQUEEZED, count, 3, 3), bias, padding=1)
        for layer in list(rest)[1:]:
            x = layer(x)
        return x


class Gate(Weights):
    def __init__(self, folded: bool) -> None:
        super().__init__(folded)
        self.weight = nn.ModuleDict({"conv_du": squeeze_and_expand()})

    def forward(self, a: Tensor, b: Tensor) -> Tensor:
        rest = self.weight["conv_du"]
        assert isinstance(rest, nn.Sequential)
        return self.weigh(a, b, rest)


class Deam(Weights):
    def __init__(self, folded: bool) -> None:
        super().__init__(folded)
        self.conv_du = squeeze_and_expand()
        self.ConvTranspose = Up(folded)

    def forward(self, skip: Tensor, below: Tensor) -> Tensor:
        raised = self.ConvTranspose(below)
        return mix(self.weigh(skip, raised, self.conv_du), skip, raised)


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.ModuleList([ConvRelu(), ConvRelu(), ConvRelu(stride=2)])

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        skip = self.body[1](self.body[0](x))
        return skip, self.body[2](skip)


class Merge(nn.Module):
    def __init__(self, folded: bool) -> None:
        super().__init__()
        self.folded = folded
        self.conv1 = ConvRelu()
        self.ConvTranspose = Up(folded)
        self.cat = Conv(2 * WIDTH, WIDTH, 1)

    def forward(self, mixed: Tensor, below: Tensor) -> Tensor:
        halves = self.conv1(mixed), self.ConvTranspose(below)
        return joined(self.cat.conv2d, *halves) if self.folded else self.cat(torch.cat(halves, 1))


class Decoder(nn.Module):
    def __init__(self, folded: bool) -> None:
        super().__init__()
        self.upsample = Merge(folded)
        self.body = nn.Sequential(ConvRelu(), ConvRelu())

    def forward(self, mixed: Tensor, below: Tensor) -> Tensor:
        return self.body(self.upsample(mixed, below))


class PaperNlo(nn.Module):
    def __init__(self, folded: bool) -> None:
        super().__init__()
        for level in range(LEVELS):
            self.add_module(f"e{level}", Encoder())
            self.add_module(f"attention{level}", Deam(folded))
            self.add_module(f"de{level}", Decoder(folded))
        self.mid = nn.Sequential(ConvRelu(), ConvRelu())
        self.final = Conv()

    def descend(self, x: Tensor, level: int) -> Tensor:
        if level == LEVELS:
            return self.mid(x)
        encoder, deam, decoder = (
            self.get_submodule(f"{n}{level}") for n in ("e", "attention", "de")
        )
        skip, smaller = encoder(x)
        below = self.descend(smaller, level + 1)
        return decoder(deam(skip, below), below)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.final(self.descend(x, 0))


class PaperDeamNet(nn.Module):
    def __init__(self, channels: int, folded: bool) -> None:
        super().__init__()
        self.channels = channels
        self.transform_function = Transform(channels, WIDTH)
        self.inverse_transform_function = Transform(WIDTH, channels)
        self.line11, self.line22, self.line33, self.line44 = (Gate(folded) for _ in range(4))
        self.net2 = PaperNlo(folded)

    def reconstruct(self, state: Tensor) -> Tensor:
        return self.inverse_transform_function.ext(self.inverse_transform_function.refine(state))

    def stages(self, noisy: Tensor) -> Iterator[tuple[Callable[[], Tensor], Tensor]]:
        features = self.transform_function.refine(self.transform_function.ext(noisy))
        gates = (self.line11, self.line22, self.line33, self.line44)
        for state, beta in unroll(features, self.net2, gates):
            yield partial(self.reconstruct, state), beta
