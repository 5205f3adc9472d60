"""Turns a float32 graph into one of another precision, which shares its file of weights."""

import numpy as np
import onnx
from onnx.helper import make_node
from torch import nn

from .networks.int8 import ZERO_POINTS, Int8Residual, weight_steps
from .onnx_files import PREFIX


def cast(source: str, result: str, to: int) -> onnx.NodeProto:
    return make_node("Cast", [source], [result], to=to)


def with_nodes(model: onnx.ModelProto, nodes: list[onnx.NodeProto]) -> bytes:
    graph = model.graph
    used = {name for node in nodes for name in node.input}
    tensors = [tensor for tensor in graph.initializer if tensor.name in used]
    graph.CopyFrom(onnx.helper.make_graph(nodes, graph.name, graph.input, graph.output, tensors))
    return model.SerializeToString()


def stored_in_fp16(serialised: bytes) -> bytes:
    """The same graph for a file of fp16 weights. The runtime widens them once, as it loads."""
    model = onnx.load_from_string(serialised)
    casts: list[onnx.NodeProto] = []
    for tensor in filter(onnx.external_data_helper.uses_external_data, model.graph.initializer):
        casts.append(cast(f"w{len(casts)}", tensor.name, onnx.TensorProto.FLOAT))
        tensor.name, tensor.data_type = casts[-1].input[0], onnx.TensorProto.FLOAT16
        for entry in tensor.external_data:
            if entry.key in {"offset", "length"}:
                entry.value = str(int(entry.value) // 2)
    return with_nodes(model, [*casts, *model.graph.node])


def in_fp16(serialised: bytes) -> bytes:
    """The same graph computing in fp16. Its inputs and output stay float32."""
    model = onnx.load_from_string(serialised)
    graph, types = model.graph, onnx.TensorProto

    halved = [tensor.name for tensor in (*graph.input, *graph.initializer)]
    nodes = [cast(name, f"{name}.16", types.FLOAT16) for name in halved]
    for node in graph.node:
        node.input[:] = [f"{name}.16" if name in halved else name for name in node.input]
        node.output[:] = ["output.16" if name == "output" else name for name in node.output]
        nodes.append(node)
        if node.op_type == "Constant" and node.attribute[0].t.data_type == types.FLOAT:
            halved.append(node.output[0])
            nodes.append(cast(node.output[0], f"{node.output[0]}.16", types.FLOAT16))
    nodes.append(cast("output.16", "output", types.FLOAT))
    return with_nodes(model, nodes)


def in_int8(serialised: bytes, network: nn.Module) -> bytes:
    """The same graph with each `Int8Residual`'s two Convs and ReLU in integers."""
    model = onnx.load_from_string(serialised)

    def constant(value: object, kind: type) -> str:
        name = f"c{len(model.graph.initializer)}"
        model.graph.initializer.append(onnx.numpy_helper.from_array(np.array(value, kind), name))
        return name

    def grid(block: Int8Residual, place: int) -> list[str]:
        step = block.log_steps[place].exp().item()
        return [constant(step, np.float32), constant(ZERO_POINTS[place], np.uint8)]

    def convolve(
        block: Int8Residual, place: int, node: onnx.NodeProto, source: str
    ) -> list[onnx.NodeProto]:
        layer = (block.first, block.second)[place]
        assert layer.bias is not None
        steps = weight_steps(layer.weight).flatten()
        bias = (layer.bias / (steps * block.log_steps[place].exp())).round()
        weight_grid = [constant(steps.tolist(), np.float32), constant([0] * len(steps), np.int8)]
        weights, result = f"{node.name}.weights", f"{node.name}.result"
        inputs = [source, *grid(block, place), weights, *weight_grid, *grid(block, place + 1)]
        integer = make_node("QLinearConv", [*inputs, constant(bias.tolist(), np.int32)], [result])
        integer.attribute.extend(node.attribute)
        rounding = make_node("QuantizeLinear", [node.input[1], *weight_grid], [weights], axis=0)
        return [rounding, integer]

    def shuffle(node: onnx.NodeProto) -> list[onnx.NodeProto]:
        """A CPU moves one axis, twice, in half the time that its DepthToSpace takes."""
        steps: list[tuple[str, list[int]]] = [
            ("Reshape", [-1, 2, 0, 0]),
            ("Transpose", [0, 2, 3, 1]),
            ("Reshape", [0, 0, -1]),
            ("Unsqueeze", [0]),
            ("Reshape", [-1, 2, 0, 0]),
            ("Transpose", [0, 2, 1, 3]),
            ("Reshape", [0, -1, 1, 0]),
            ("Squeeze", [2]),
            ("Unsqueeze", [0]),
        ]
        names = [node.input[0], *(f"{node.name}.{n}" for n in range(len(steps) - 1)), *node.output]
        return [
            make_node(kind, [source], [result], perm=numbers)
            if kind == "Transpose"
            else make_node(kind, [source, constant(numbers, np.int64)], [result])
            for (kind, numbers), source, result in zip(steps, names, names[1:], strict=False)
        ]

    blocks = {
        f"{PREFIX}{name}.first.weight": block
        for name, block in network.named_modules()
        if isinstance(block, Int8Residual)
    }
    nodes: list[onnx.NodeProto] = []
    remaining = iter(list(model.graph.node))
    for first in remaining:
        block = blocks.get(first.input[1]) if first.op_type == "Conv" else None
        if block is None:
            nodes += shuffle(first) if first.op_type == "DepthToSpace" else [first]
            continue
        relu, second = next(remaining), next(remaining)
        assert (relu.op_type, second.op_type) == ("Relu", "Conv")
        nodes.append(make_node("QuantizeLinear", [first.input[0], *grid(block, 0)], first.output))
        for place, node in enumerate((first, second)):
            nodes += convolve(block, place, node, nodes[-1].output[0])
        result = [nodes[-1].output[0], *grid(block, 2)]
        nodes.append(make_node("DequantizeLinear", result, second.output))
    return with_nodes(model, nodes)
