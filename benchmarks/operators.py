"""Where one look of `balanced` spends its time, beside a plain matrix product on the same cores."""

import json
import math
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np
import onnx_ir as ir

from benchmarks.datasets import clips_in, read_masks
from benchmarks.harness import data_options, print_table
from rotowalk.engines.focus.efforts import EFFORTS
from rotowalk.engines.focus.follower import Follower
from rotowalk.masks import Mask
from rotowalk.sam.graphs.sketch import Sketch
from rotowalk.sam.graphs.weights import Linear
from rotowalk.sam.runtime import Part, session_options
from rotowalk.video.reading import open_video

LOOKS, REPEATS = 6, 10
SIDE = 2048
"""Of the plain product's matrices."""

LEAST_SHARE = 0.015


def last_inputs(data: Path) -> dict[Path, dict[str, Any]]:
    """What each graph is given once the memory is full."""
    clip, run, given = clips_in(data / "davis16")[0], Part.run, {}

    def noting(part: Part, **inputs: Any) -> Any:
        given[part.path] = inputs
        return run(part, **inputs)

    video = open_video(clip.images)
    follower = Follower(
        EFFORTS["balanced"], video.frame(0), Mask.from_array(read_masks(clip.masks)[0] > 0)
    )
    with patch.object(Part, "run", noting):
        for n in range(LOOKS):
            images = video.frame(n), video.frame(n + 1)
            look = follower.look_ahead(*images)
            follower.accept(*images, look, look.sighting.mask)
    return given


def profile(graph: Path, inputs: dict[str, Any], folder: Path) -> dict[str, tuple[float, int]]:
    """By operator, its milliseconds and multiplications. Each node counts by its quickest run."""
    import onnxruntime  # Not before Rotowalk has turned its telemetry off.

    options = session_options()
    options.enable_profiling, options.profile_file_prefix = True, str(folder / graph.stem)
    session = onnxruntime.InferenceSession(graph, options)
    for _ in range(REPEATS):
        session.run(None, inputs)
    events = json.loads(Path(session.end_profiling()).read_bytes())
    nodes = (event for event in events if event["cat"] == "Node")
    quickest = {event["name"]: event for event in sorted(nodes, key=lambda each: -each["dur"])}
    times, products = Counter[str](), Counter[str]()
    for event in quickest.values():
        times[event["args"]["op_name"]] += event["dur"]
        products[event["args"]["op_name"]] += multiplications(event["args"])
    return {name: (microseconds / 1000, products[name]) for name, microseconds in times.items()}


def multiplications(node: dict[str, Any]) -> int:
    inputs, (result, *_) = (
        [shape for each in node[f"{end}_type_shape"] for shape in each.values()]
        for end in ("input", "output")
    )
    if node["op_name"] == "Attention":
        return int(2 * math.prod(result) * inputs[1][-2])
    is_product = any(word in node["op_name"] for word in ("MatMul", "Gemm"))
    return int(math.prod(result) * inputs[0][-1]) if is_product else 0


def plain_rate(quantised: bool, folder: Path) -> float:
    """In thousand million multiplications a second."""
    g, matrix = Sketch(quantised), np.random.default_rng(0).random((SIDE, SIDE), np.float32)
    product = g.linear(g.input("x", None, SIDE), Linear(matrix, matrix[0]))
    ir.save(g.finish(product=product), graph := folder / "plain.onnx")
    ms, count = max(profile(graph, {"x": matrix}, folder).values())
    return count / ms / 1e6


def main() -> None:
    given = last_inputs(data_options(__doc__).parse_args().data)
    with TemporaryDirectory() as scratch:
        found = {path.stem: profile(path, inputs, Path(scratch)) for path, inputs in given.items()}
        rates = [plain_rate(quantised, Path(scratch)) for quantised in (True, False)]
    whole = sum(ms for part in found.values() for ms, _ in part.values())
    rows: list[tuple[object, ...]] = []
    for part, operators in found.items():
        total = sum(ms for ms, _ in operators.values()), sum(n for _, n in operators.values())
        for name, (ms, count) in sorted(
            {"all": total, **operators}.items(), key=lambda each: -each[1][0]
        ):
            if ms >= LEAST_SHARE * whole:
                rows.append((part, name, ms, count / ms / 1e6 or ""))
    rows += [
        ("a plain product", kind, "", rate)
        for kind, rate in zip(("8 bits", "float32"), rates, strict=True)
    ]
    print_table(("graph", "operator", "ms", "10^9 multiplications a second"), rows)


if __name__ == "__main__":
    main()
