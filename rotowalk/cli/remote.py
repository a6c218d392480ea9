"""The commands that work through a server."""

from pathlib import Path
from typing import Annotated

import typer

from rotowalk.cli import options
from rotowalk.engines import DEFAULT_ENGINE, DEFAULT_QUALITY, check_engine
from rotowalk.errors import BadInput
from rotowalk.formats import DEFAULT_FORMAT

Out = Annotated[Path, typer.Option(metavar="PATH", help="The folder or file to write.")]


def upload(
    paths: Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Videos, or images.")],
    in_place: Annotated[
        bool, typer.Option("--in-place", help="They are in a folder that the server allows.")
    ] = False,
    project: options.Project = None,
    server: options.Server = None,
    token: options.Token = None,
) -> None:
    """Add videos to a server, and print each one's id. An upload that broke off goes on."""
    from rotowalk import Client

    with Client(server, token, project=project) as client:
        for path in paths:
            video = client.add_in_place(str(path.absolute())) if in_place else client.upload(path)
            typer.echo(f"{video.id} {video.name}")


def import_annotations(
    path: Annotated[Path, typer.Argument(metavar="ANNOTATIONS", help="A file, folder or zip.")],
    video: Annotated[str, typer.Option(metavar="ID", help="They go into its newest session.")],
    proposals: Annotated[
        bool, typer.Option("--proposals", help="Tracking may replace them.")
    ] = False,
    preview: Annotated[bool, typer.Option("--preview", help="Only say what it would do.")] = False,
    clip: options.Clip = None,
    offset: options.Offset = None,
    server: options.Server = None,
    token: options.Token = None,
) -> None:
    """Bring CVAT, COCO, YouTube-VIS or DAVIS annotations to a server."""
    from rotowalk import Client

    with Client(server, token) as client:
        session = client.newest_session(video) or client.new_session(video)
        report = session.import_annotations(
            path,
            "proposals" if proposals else "keyframes",
            preview=preview,
            clip=clip,
            offset=offset,
        )
    typer.echo(f"{report['format']}, {'for' if preview else 'now in'} session {session.id}:")
    for each in report["objects"]:
        what = f"{each['name']} ({each['category'] or 'no class'})"
        typer.echo(f"{each['number']}: {what}, {each['masks']} masks, {each['boxes']} boxes")
    for note in report["notes"]:
        typer.echo(note)


def export(
    out: Out,
    video: Annotated[
        str | None, typer.Option(metavar="ID", help="Its newest session, and not a whole project.")
    ] = None,
    project: options.Project = None,
    format_name: options.Format = DEFAULT_FORMAT,
    frames: options.Frames = ":",
    images: options.Images = False,
    scale: options.Scale = None,
    unit: options.Unit = None,
    split: Annotated[
        str, typer.Option(metavar="TRAIN,VAL,TEST", help="Shares of a project's videos.")
    ] = "1,0,0",
    skip_unfinished: Annotated[
        bool, typer.Option("--skip-unfinished", help="Leave out videos that are not all tracked.")
    ] = False,
    unapproved: Annotated[
        bool, typer.Option("--unapproved", help="Also take what a reviewer has not approved.")
    ] = False,
    server: options.Server = None,
    token: options.Token = None,
) -> None:
    """Export a project as one data set, or one video, from a server."""
    from rotowalk import Client
    from rotowalk.formats.options import Choices

    chosen = options.parse_frames(frames)
    choices = Choices(start=chosen.start, stop=chosen.stop, every=chosen.step)
    choices |= Choices(images=images, scale=scale, unit=unit)
    try:
        shares = [*map(float, split.split(",")), 0, 0][: max(3, split.count(",") + 1)]
    except ValueError as error:
        raise BadInput(f"--split {split!r} is not TRAIN,VAL,TEST, such as 80,10,10") from error
    with Client(server, token, project=project) as client:
        if video is None:
            job = client.export_project(
                out,
                format_name,
                split=shares,
                skip_unfinished=skip_unfinished,
                unapproved=unapproved,
                **choices,
            )
            for name, reason in (job.report or {})["left_out"].items():
                typer.echo(f"{name} is left out: {reason}", err=True)
        elif session := client.newest_session(video):
            session.export(out, format_name, **choices)
        else:
            raise BadInput("nothing has been marked in that video")


def batch(
    folder: Annotated[Path, typer.Argument(help="Videos, each with NAME.png or with clicks.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the results go.")],
    clicks: Annotated[
        Path | None,
        typer.Option(
            metavar="CSV", help="video, x, y, frame, object. By default FOLDER/clicks.csv."
        ),
    ] = None,
    masks: Annotated[
        Path | None, typer.Option(metavar="DIR", help="First-frame masks. By default FOLDER.")
    ] = None,
    engine: options.Engine = DEFAULT_ENGINE,
    quality: options.Quality = DEFAULT_QUALITY,
    refine: options.Refine = False,
    format_name: options.Format = DEFAULT_FORMAT,
    images: options.Images = False,
    every: options.Every = 1,
    scale: options.Scale = None,
    unit: options.Unit = None,
    project: options.Project = None,
    server: options.Server = None,
    token: options.Token = None,
) -> None:
    """Send a folder of videos to a server, and collect the results. It skips what is done."""
    from rotowalk import Client
    from rotowalk.client.batch import Batch
    from rotowalk.formats.options import Options
    from rotowalk.progress import progress_bars

    check_engine(engine, quality)
    asked = Options.checked(format=format_name, images=images, every=every, scale=scale, unit=unit)
    if out.resolve() == folder.resolve():
        raise BadInput("--out cannot be the folder of the videos: results would mix with them")
    failed = 0
    with Client(server, token, project=project, progress=False) as client, progress_bars() as bars:
        work = Batch(client, out, {"engine": engine, "quality": quality, "refine": refine}, asked)
        items = work.items(folder, clicks, masks)
        for item, outcome in bars.track(work.run(items), len(items), description="Videos"):
            print(f"{item.source.name}: {outcome}")
            failed += isinstance(outcome, Exception)
    if failed:
        raise BadInput(f"{failed} of {len(items)} videos failed: see above, and run it again")
