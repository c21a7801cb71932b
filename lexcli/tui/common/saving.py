"""Write a scene's rows and figure."""

from itertools import count
from pathlib import Path

from lexcli.core.errors import SettingError
from lexcli.core.outputs import check_writable, write_text
from lexcli.tables.writing import csv_text, json_text
from lexcli.tui.common.scene import Scene

SUFFIXES = {"rows": (".csv", ".json"), "figure": (".png", ".svg", ".pdf"), "runs": (".runs",)}
_FIGURE_SIZE = 120, 48


def free_stem(name: str) -> str:
    """`name`, with a number if a file in the working folder has it already."""
    stems = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(stem for stem in stems if not any(Path().glob(f"{stem}.*")))


def check_destination(kind: str, path: Path, scene: Scene) -> None:
    if kind == "runs":
        if path.exists():
            raise SettingError(kind, f"{path} exists; name a new folder")
    elif path.suffix.lower() not in SUFFIXES[kind]:
        raise SettingError(kind, f"must end in {' or '.join(SUFFIXES[kind])}")
    check_writable(kind, path)
    if path.exists() and any(read.exists() and path.samefile(read) for read in scene.inputs):
        raise SettingError(kind, f"{path} is an input; choose another name")


def save(scene: Scene, kind: str, path: Path) -> None:
    if kind == "figure":
        from lexcli.charts.figure import save_figure

        save_figure([make(_FIGURE_SIZE) for make in scene.charts.values()], path)
    elif kind == "runs":
        path.mkdir()
        for name, rows in scene.runs.items():
            write_text(path / name, csv_text([rows()]))
    elif scene.rows is not None:
        tables, is_json = [scene.rows()], path.suffix.lower() == ".json"
        write_text(path, json_text(tables, dict) if is_json else csv_text(tables))
