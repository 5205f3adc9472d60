"""A quick look at a network in training. Reported figures come from `degrain eval` instead."""

from pathlib import Path

import torch
from torch import Tensor, nn

from .data.examples import Batch, Mix, measured
from .data.pictures import Pixels, read_folder, to_float
from .models import inputs_of
from .networks.deamnet import DeamNet
from .networks.profile import measure_profile, with_controls
from .networks.vdn import Vdn


def tensor(pixels: Pixels) -> Tensor:
    """A batch of one, cropped to what every size of network takes."""
    _, height, width = pixels.shape
    return torch.from_numpy(pixels[None, :, : height // 16 * 16, : width // 16 * 16])


class Monitor:
    def __init__(self, folder: Path, mix: Mix) -> None:
        photo, grey = mix.noise == "photo", mix.grey > 0.5
        self.profiled = mix.noise != "gaussian"
        self.sets: dict[str, list[Batch]] = {}
        generator = torch.Generator().manual_seed(0)
        for picture in read_folder(folder, "bsd68" if grey else "cbsd68")[::8]:
            clean = tensor(to_float(picture))
            sigma = torch.full_like(clean[:, :1], 25 / 255)
            noise = torch.randn((sigma if grey else clean).shape, generator=generator)
            noisy = clean + sigma * noise
            self.add("σ25", Batch(noisy.clamp(0, 1) if photo else noisy, clean, sigma))
        for name in ("cc15", "sidd-scene7") if photo else ():
            halves = (read_folder(folder / name, half)[::2] for half in ("noisy", "gt"))
            for pair in zip(*halves, strict=True):
                self.add(name, Batch(*map(tensor, measured(*map(to_float, pair)))))

    def add(self, name: str, example: Batch) -> None:
        if self.profiled:
            example = example._replace(profile=with_controls(measure_profile(example.noisy)))
        self.sets.setdefault(name, []).append(example)

    @torch.no_grad()
    def report(self, network: DeamNet | Vdn, device: torch.device) -> str:
        peaks: list[float] = []
        hooks = [
            layer.register_forward_hook(lambda _, __, out: peaks.append(out.abs().max().item()))
            for layer in network.modules()
            if isinstance(layer, nn.Conv2d)
        ]
        parts = []
        for name, examples in self.sets.items():
            scores = []
            for example in examples:
                batch = example.to(device)
                inputs, clean = inputs_of(network, batch), batch.clean
                results = (
                    [network.denoise(*inputs)] if isinstance(network, Vdn) else network(*inputs)
                )
                errors = [(result.clamp(0, 1) - clean).square().mean() for result in results]
                scores.append(-10 * torch.stack(errors).log10())
            parts.append(f"{name} " + "/".join(f"{s:.2f}" for s in torch.stack(scores).mean(0)))
        for hook in hooks:
            hook.remove()
        return "  ".join([*parts, f"largest activation {max(peaks):.0f}"])
