"""An ONNX graph while it is being written, with the layers that all parts use."""

from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np
import onnx_ir as ir
from numpy.typing import ArrayLike
from onnx_ir import DataType, Value

from rotowalk.sam.graphs.weights import Linear, Weights

type Operand = Value | ArrayLike | None

RUNTIME = "com.microsoft"
"""The domain of ONNX Runtime's own fused operators."""

LARGEST_WEIGHT = 64
"""Processors without VNNI add two products of a byte and a weight in 16 bits, and saturate.

2 * 255 * 64 still fits, so one graph is right on every processor.
"""


class Sketch:
    """Values are (tokens, channels) unless they say otherwise."""

    def __init__(self, quantised: bool) -> None:
        self._quantised = quantised
        self._graph = ir.Graph([], [], nodes=[], opset_imports={"": 23, RUNTIME: 1}, name="part")
        self._tape = ir.tape.Tape(self._graph)
        self._numbers = count()
        self._bytes: dict[Value, Sequence[Value]] = {}

    def input(self, name: str, *shape: int | None, dtype: DataType = DataType.FLOAT) -> Value:
        self._graph.inputs.append(value := ir.val(name, dtype, shape))
        return value

    def finish(self, **outputs: Value) -> ir.Model:
        for name, value in outputs.items():
            value.name, value.dtype = name, DataType.FLOAT
            self._graph.outputs.append(value)
        return ir.Model(self._graph, ir_version=11)

    def __call__(self, operator: str, *inputs: Operand, domain: str = "", **options: Any) -> Value:
        return self._tape.op(operator, list(map(self._value, inputs)), options, domain=domain)

    def rows(self, x: Value, *shape: int) -> Value:
        """Reshaped, with as many rows of that shape as it takes."""
        return self("Reshape", x, [-1, *shape])

    def linear(self, x: Value, layer: Linear, exact: bool = False) -> Value:
        """In 8 bits where the graph is quantised, with a scale for each column of weights."""
        if exact or not self._quantised:
            return self("Add", self("MatMul", x, layer.matrix), layer.bias)
        levels, step, zero = self._in_bytes(x)
        steps = np.abs(layer.matrix).max(axis=0) / LARGEST_WEIGHT + 1e-12
        matrix = np.rint(layer.matrix / steps).astype(np.int8)
        operands = levels, matrix, step, steps, zero, None, layer.bias
        return self("MatMulIntegerToFloat", *operands, domain=RUNTIME)

    def scores(self, queries: Value, keys: Value, factor: float, bias: Value | None) -> Value:
        """factor * queries @ keys.T + bias."""
        if not self._quantised:
            return self("Gemm", queries, keys, bias, transB=1, alpha=factor)
        levels, step, zero = self._in_bytes(queries)
        largest = self("Max", self("ReduceMax", self("Abs", keys), keepdims=0), 1e-6)
        key_step = self("Div", largest, float(LARGEST_WEIGHT))
        matrix = self("Transpose", self("QuantizeLinear", keys, key_step, np.int8(0)))
        operands = levels, matrix, step, self("Mul", key_step, factor), zero, None, bias
        return self("MatMulIntegerToFloat", *operands, domain=RUNTIME)

    def norm(self, x: Value, weights: Weights, epsilon: float) -> Value:
        return self("LayerNormalization", x, weights["weight"], weights["bias"], epsilon=epsilon)

    def standardised(
        self, x: Value, weights: Weights, name: str, epsilon: float
    ) -> tuple[Value, Linear]:
        """A layer norm without its scale and shift, and those for the next layers to take in.

        That leaves the channels with like ranges, which suits 8 bits.
        """
        affine = weights.affine(name)
        return self("LayerNormalization", x, np.ones_like(affine.bias), epsilon=epsilon), affine

    def gelu(self, x: Value) -> Value:
        return self("Gelu", x)

    def attention(self, queries: Value, keys: Value, values: Value, heads: int) -> Value:
        """All are (groups, tokens, channels), and a token attends to its own group."""
        return self("Attention", queries, keys, values, q_num_heads=heads, kv_num_heads=heads)

    def _in_bytes(self, x: Value) -> Sequence[Value]:
        """Its levels, their step, and the level of zero. Layers with one input share these."""
        if x not in self._bytes:
            self._bytes[x] = self._tape.op_multi_out("DynamicQuantizeLinear", [x], num_outputs=3)
        return self._bytes[x]

    def _value(self, operand: Operand) -> Value | None:
        if operand is None or isinstance(operand, Value):
            return operand
        array = np.array(operand, order="C")
        array = array.astype(np.float32) if array.dtype.kind == "f" else array
        return self._tape.initializer(ir.tensor(array), f"constant_{next(self._numbers)}")
