"""Writes a network's graphs as ONNX files that share one file of weights."""

import warnings
from collections.abc import Callable
from functools import partial
from io import BytesIO
from itertools import accumulate
from pathlib import Path
from typing import TypedDict

import numpy as np
import onnx
import onnxruntime
import torch
from torch import Tensor, nn
from torch.utils.flop_counter import FlopCounterMode

from .graphs import Graph

PREFIX = "network."


class Slot(TypedDict):
    """Where a tensor lies in the file of weights, as little-endian float32."""

    name: str
    shape: list[int]
    offset: int


class Traced(nn.Module):
    def __init__(self, network: nn.Module, compute: Callable[..., Tensor]) -> None:
        super().__init__()
        self.network = network
        # Not the module itself, which would give its parameters a second name.
        self.compute = partial(compute)

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.compute(*inputs)


def slots_of(network: nn.Module) -> list[Slot]:
    tensors = network.state_dict()
    offsets = accumulate((4 * tensor.numel() for tensor in tensors.values()), initial=0)
    return [
        Slot(name=name, shape=list(tensor.shape), offset=offset)
        for (name, tensor), offset in zip(tensors.items(), offsets, strict=False)
    ]


def weights_of(network: nn.Module, kind: str) -> bytes:
    return b"".join(t.numpy().astype(kind).tobytes() for t in network.state_dict().values())


def to_onnx(network: nn.Module, graph: Graph, weights_name: str) -> bytes:
    """The graph alone. Its parameters point into the file `weights_name`."""
    file, inputs = BytesIO(), graph.example(32, 32)
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter keeps parameters under their own names, and adds no shape nodes.
        torch.onnx.export(
            Traced(network, graph.compute).eval(),
            tuple(inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=["output"],
            dynamic_axes={"input": {2: "height", 3: "width"}, "output": {2: "rows", 3: "columns"}},
            opset_version=17,
            do_constant_folding=False,
            dynamo=False,
        )
    model = onnx.load_from_string(file.getvalue())
    offsets = {PREFIX + slot["name"]: slot["offset"] for slot in slots_of(network)}
    for tensor in model.graph.initializer:
        place = offsets[tensor.name], len(tensor.raw_data)
        onnx.external_data_helper.set_external_data(tensor, weights_name, *place)
        tensor.ClearField("raw_data")
    shorten_names(model.graph)
    return model.SerializeToString()


def shorten_names(graph: onnx.GraphProto) -> None:
    """The exporter's long names for nodes and edges are most of the file."""
    names = {"output": "output"}
    for number, node in enumerate(graph.node):
        node.name = f"{node.op_type}{number}"
        node.input[:] = [names.get(name, name) for name in node.input]
        node.output[:] = [names.setdefault(name, f"t{len(names)}") for name in node.output]


@torch.no_grad()
def measure(network: nn.Module, graph: Graph) -> dict[str, int]:
    """Output channels, and for each pixel the Convs' multiply-adds and largest input's bytes."""
    side = 128
    inputs = graph.example(side, side).values()
    sizes = [x.numel() for x in inputs]
    hooks = [
        layer.register_forward_pre_hook(lambda _, x: sizes.append(x[0].numel()))
        for layer in network.modules()
        if isinstance(layer, nn.Conv2d)
    ]
    with FlopCounterMode(display=False) as counter:
        output = graph.compute(*inputs)
    for hook in hooks:
        hook.remove()
    return {
        "outputs": output.shape[1],
        "mac": counter.get_flop_counts()["Global"][torch.ops.aten.convolution] // 2 // side**2,
        "memory": 4 * max(*sizes, output.numel()) // side**2,
    }


@torch.no_grad()
def check(path: Path, graph: Graph, weights_name: str, weights: bytes, tolerance: float) -> None:
    """Stops unless onnxruntime and PyTorch agree, at a size other than the traced one."""
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    buffer = np.frombuffer(weights, np.uint8)
    options.add_external_initializers_from_files_in_memory([weights_name], [buffer], [buffer.size])
    session = onnxruntime.InferenceSession(path.read_bytes(), options)
    inputs = graph.example(48, 80)
    (output,) = session.run(None, {name: x.numpy() for name, x in inputs.items()})
    expected = graph.compute(*inputs.values()).numpy()
    np.testing.assert_allclose(output, expected, 0, tolerance, err_msg=path.name)
