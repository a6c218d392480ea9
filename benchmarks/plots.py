"""The pictures in the docs."""

from io import BytesIO
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from benchmarks.harness import ROOT

IMAGES = ROOT / "docs" / "images"

COLOURS = ("#0072b2", "#d55e00", "#777777", "#009e73", "#cc79a7")


def panels(*titles: str) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(9, 3.4), dpi=110, layout="constrained")
    row = [figure.add_subplot(1, len(titles), i, title=each) for i, each in enumerate(titles, 1)]
    for axes in row:
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_prop_cycle(color=COLOURS)
    return figure, row


def save(figure: Figure, path: Path) -> None:
    """With a legend for the first panel, and in few colours, which keeps the file small."""
    handles, names = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, names, loc="outside upper center", ncols=len(names), frameon=False)
    drawn = BytesIO()
    figure.savefig(drawn, format="png")
    Image.open(drawn).convert("RGB").quantize(128).save(path, optimize=True)
