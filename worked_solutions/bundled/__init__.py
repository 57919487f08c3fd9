"""The sheets that come with the product, each a folder in the public sheet format."""

from pathlib import Path

# The others are built only by name.
DEFAULT_SHEETS = ("gaussian-classifiers", "decision-theory")


def bundled_sheets() -> dict[str, Path]:
    """Each sheet's folder, by its name."""
    files = sorted(Path(__file__).parent.glob("*/sheet.md"))
    return {file.parent.name.replace("_", "-"): file.parent for file in files}
