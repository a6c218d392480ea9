"""`rotowalk fetch`."""

import typer


def fetch() -> None:
    """Download the model ahead of time, and print its folder. ROTOWALK_MODEL chooses another."""
    from rotowalk.progress import fetch_model, progress_bars
    from rotowalk.sam import checkpoint, loading

    with progress_bars() as bars:
        fetch_model("focus", bars)
    folder = checkpoint.obtain().parent
    loading.load_network()
    typer.echo(folder)
