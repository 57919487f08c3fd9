"""A figure's bytes, the same on every run."""

from __future__ import annotations

import io
from pathlib import Path
from typing import Literal, NamedTuple

from worked_solutions.errors import InputError
from worked_solutions.sheets.render.page import Figure

_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


class Image(NamedTuple):
    extension: str
    content: bytes


def for_print(figure: Figure) -> Image:
    return image_of(figure, "pdf")


def image_of(figure: Figure, plot_format: Literal["svg", "pdf"]) -> Image:
    if isinstance(figure.source, Path):
        return _read(figure.source)
    import matplotlib

    buffer = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "worked", "svg.fonttype": "path"}):
        figure.source.savefig(buffer, format=plot_format, dpi=200, metadata=_UNDATED[plot_format])
    return Image(plot_format, buffer.getvalue())


def _read(path: Path) -> Image:
    import PIL.Image

    try:
        with PIL.Image.open(path, formats=("PNG", "JPEG")) as picture:
            picture.load()
            return Image("png" if picture.format == "PNG" else "jpeg", path.read_bytes())
    except (OSError, PIL.Image.DecompressionBombError) as error:
        reason = getattr(error, "strerror", None) or "it is not a usable PNG or JPEG image"
        raise InputError(f"cannot show {path}: {reason}") from None
