"""`rotowalk segment`."""

import json
import time
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from rotowalk.cli import options
from rotowalk.engines import DEFAULT_ENGINE, DEFAULT_QUALITY
from rotowalk.errors import BadInput
from rotowalk.formats import DEFAULT_FORMAT


def segment(
    path: options.Input,
    out: Annotated[Path, typer.Option(metavar="PATH", help="The folder or file to write.")],
    mask: Annotated[
        list[str] | None,
        typer.Option(metavar="FRAME:PNG", help="A keyframe from a mask, or from scribbles."),
    ] = None,
    click: Annotated[
        list[str] | None,
        typer.Option(metavar="FRAME:X,Y[:OBJECT]", help="A click on an object."),
    ] = None,
    box: Annotated[
        list[str] | None,
        typer.Option(metavar="FRAME:X0,Y0,X1,Y1[:OBJECT]", help="A box around an object."),
    ] = None,
    annotations: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="Keyframes from CVAT, COCO, YouTube-VIS or DAVIS."),
    ] = None,
    clip: options.Clip = None,
    offset: options.Offset = None,
    category: Annotated[
        list[str] | None, typer.Option("--class", metavar="OBJECT:NAME", help="An object's class.")
    ] = None,
    engine: options.Engine = DEFAULT_ENGINE,
    quality: options.Quality = DEFAULT_QUALITY,
    refine: options.Refine = False,
    frames: options.Frames = ":",
    format_name: options.Format = DEFAULT_FORMAT,
    images: options.Images = False,
    every: options.Every = 1,
    scale: options.Scale = None,
    unit: options.Unit = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the time, quality and suggestions, as JSON."),
    ] = None,
) -> None:
    """Track objects through a video, both ways from their keyframes. Needs no server."""
    from rotowalk.formats.destination import drafted
    from rotowalk.formats.options import Choices, Options
    from rotowalk.marks import Marks
    from rotowalk.progress import progress_bars
    from rotowalk.segmentation import Request, Segmentation

    started = time.perf_counter()
    choices = Choices(images=images, every=every, scale=scale, unit=unit)
    Options.checked(format=format_name, **choices)
    marks = Marks.parse(click or [], box or [], mask or [])
    classes, chosen = dict(map(_class, category or [])), options.parse_frames(frames)
    request = Request(marks, annotations, clip, offset, classes, engine, quality, refine, chosen)
    given = path, annotations, *(file for _, file in marks.masks)
    _check_outputs(
        out,
        report,
        [each for each in given if isinstance(each, Path)],
        format_name == "davis" and not images,
    )

    with ExitStack() as stack:
        report_draft = report and stack.enter_context(drafted(report))
        result = stack.enter_context(Segmentation(path, request, progress_bars()))
        result.export(out, format_name, **choices)
        if report_draft:
            summary = {
                "frames": len(result),
                "seconds": round(time.perf_counter() - started, 3),
                "quality": asdict(result.quality()),
                "suggestions": [asdict(suggestion) for suggestion in result.suggestions()],
            }
            report_draft.write_text(json.dumps(summary, indent=2) + "\n", encoding="utf-8")


def _class(text: str) -> tuple[int, str]:
    number, _, name = text.partition(":")
    if not (number.isdecimal() and name.strip()):
        raise BadInput(f"--class {text!r} is not OBJECT:NAME, such as 1:mouse")
    return int(number), name.strip()


def _check_outputs(out: Path, report: Path | None, inputs: list[Path], is_plain: bool) -> None:
    """Nothing that was given to read may be written over."""
    for source in inputs:
        if out.resolve() == source.resolve():
            raise BadInput(f"--out would write over {source}: choose another place")
    if report is None:
        return
    if report.is_dir() or report.resolve() in (place.resolve() for place in (out, *inputs)):
        raise BadInput(f"--report cannot be {report}: name a file of its own")
    if not is_plain and report.resolve().is_relative_to(out.resolve()):
        raise BadInput(f"--report cannot be inside {out}, which is replaced as a whole")
