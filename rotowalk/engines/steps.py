"""Steps as named arrays, for checkpoints."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from rotowalk.engines.engine import Result, Step
from rotowalk.engines.packing import Arrays, pack_mask, unpack_mask
from rotowalk.masks import Box


def save_steps(steps: Iterable[Step]) -> Arrays:
    saved: dict[str, Any] = {}
    for i, step in enumerate(steps):
        saved[str(i)] = np.array([(r.confidence, r.uncertainty, r.wrong) for r in step.results])
        saved[f"{i} places"] = np.array(
            [(step.frame, r.object, *r.spot, *r.region, *r.colour) for r in step.results]
        )
        for r in step.results:
            saved[f"{i} {r.object}"] = pack_mask(r.mask)
            saved[f"{i} {r.object} heat"] = np.frombuffer(r.heat, np.uint8)
    return saved


def load_steps(saved: Arrays) -> list[Step]:
    steps: list[Step] = []
    while str(i := len(steps)) in saved:
        results, places = [], saved[f"{i} places"].tolist()
        for (sure, entropy, wrong), (_, k, x, y, *rest) in zip(
            saved[str(i)].tolist(), places, strict=True
        ):
            mask, region, colour = unpack_mask(saved[f"{i} {k}"]), Box(*rest[:4]), tuple(rest[4:])
            heat = saved[f"{i} {k} heat"].tobytes()
            results.append(Result(k, mask, sure, entropy, (x, y), region, wrong, colour, heat))
        steps.append(Step(places[0][0], tuple(results)))
    return steps
