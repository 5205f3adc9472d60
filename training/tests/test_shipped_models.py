import json

import numpy as np
import onnx
from onnx import numpy_helper

from degrain_training.export import export
from degrain_training.models import CHECKPOINTS, ROOT

SHIPPED = ROOT / "public" / "models"


def constants_taken_out(path):
    """Computed constants may differ in their last bit from one processor to another."""
    graph = onnx.load(path, load_external_data=False).graph
    attributes = [a.t for node in graph.node for a in node.attribute if a.HasField("t")]
    values = []
    for tensor in (*graph.initializer, *attributes):
        if tensor.raw_data:
            values.append(numpy_helper.to_array(tensor).ravel().astype(float))
            tensor.ClearField("raw_data")
    return graph, np.concatenate([[], *values])


def test_the_shipped_models_are_the_export_of_the_checkpoints(tmp_path):
    export(CHECKPOINTS, tmp_path)
    assert {p.name for p in tmp_path.iterdir()} == {p.name for p in SHIPPED.iterdir()}
    for fresh in tmp_path.iterdir():
        pair = fresh, SHIPPED / fresh.name
        if fresh.suffix == ".json":
            made, shipped = (json.loads(path.read_text()) for path in pair)
            assert made == shipped, fresh.name
            continue
        if fresh.suffix == ".onnx":
            (graph, made), (shipped_graph, shipped) = map(constants_taken_out, pair)
            assert graph == shipped_graph, fresh.name
        else:
            made, shipped = (np.fromfile(path, "<f2") for path in pair)
        np.testing.assert_allclose(
            made,
            shipped,
            rtol=1e-3 if fresh.suffix == ".weights" else 1e-5,
            atol=1e-6,
            err_msg=fresh.name,
        )
