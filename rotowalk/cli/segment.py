"""`rotowalk segment`."""

import json
import time
from contextlib import ExitStack, closing
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from rotowalk.cli.fetch import fetch_for
from rotowalk.cli.info import Input
from rotowalk.engines import (
    DEFAULT_ENGINE,
    DEFAULT_QUALITY,
    ENGINES,
    QUALITIES,
    check_engine,
    create_engine,
)
from rotowalk.errors import BadInput
from rotowalk.formats import FORMATS, find_format


def segment(
    path: Input,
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
    engine: Annotated[str, typer.Option(metavar="|".join(ENGINES))] = DEFAULT_ENGINE,
    quality: Annotated[str, typer.Option(metavar="|".join(QUALITIES))] = DEFAULT_QUALITY,
    refine: Annotated[
        bool, typer.Option("--refine", help="Fit each tracked outline to the picture's pixels.")
    ] = False,
    frames: Annotated[
        str,
        typer.Option(metavar="START:STOP[:STEP]", show_default="all", help="STOP is excluded."),
    ] = ":",
    format_name: Annotated[str, typer.Option("--format", metavar="|".join(FORMATS))] = "davis",
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the time, quality and suggestions, as JSON."),
    ] = None,
) -> None:
    """Track objects through a video, both ways from their keyframes. Needs no server."""
    from rotowalk.cli.marks import Marks, parse_frames
    from rotowalk.cli.progress import bar, follow, progress_bars
    from rotowalk.cli.reading import index_input
    from rotowalk.formats.annotation import Annotation
    from rotowalk.formats.destination import drafted
    from rotowalk.tracking import Tracking
    from rotowalk.video.reading import open_video

    started = time.perf_counter()
    check_engine(engine, quality)
    export = find_format(format_name)
    marks = Marks.parse(mask or [], click or [], box or [])
    _check_outputs(out, report, [path, *(file for _, file in marks.masks)])

    with ExitStack() as stack:
        report_draft = report and stack.enter_context(drafted(report))
        bars = stack.enter_context(progress_bars())
        index = index_input(path, bars)
        # Writing goes on beside tracking, at another place in the video.
        video, shown = (stack.enter_context(closing(open_video(path, index))) for _ in range(2))
        chosen = parse_frames(frames, video.info)
        fetch_for(engine, bars)
        tracker = create_engine(engine, quality, video, None, refine)
        keyframes = marks.keyframes(tracker, video.info)
        tracking = stack.enter_context(closing(Tracking(tracker, video.info, keyframes, chosen)))

        labels = partial(tracking.labels, bar(bars, "Tracking"))
        written = export.write(Annotation(shown, chosen, labels), out)
        follow(bars, "Writing", ((done, len(chosen)) for done in written))
        if report_draft:
            guide = tracking.guide(engine)
            summary = {
                "frames": len(chosen),
                "seconds": round(time.perf_counter() - started, 3),
                "quality": asdict(guide.summary()),
                "suggestions": [asdict(suggestion) for suggestion in guide.suggestions()],
            }
            report_draft.write_text(json.dumps(summary, indent=2) + "\n", encoding="utf-8")


def _check_outputs(out: Path, report: Path | None, inputs: list[Path]) -> None:
    """Nothing that was given to read may be written over."""
    for source in inputs:
        if out.resolve() == source.resolve():
            raise BadInput(f"--out would write over {source}: choose another place")
    if report is None:
        return
    if report.is_dir() or report.resolve() in (place.resolve() for place in (out, *inputs)):
        raise BadInput(f"--report cannot be {report}: name a file of its own")
