"""Write a scene's rows, figure and other files, behind the commands' guard."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path

from lexcli.charts.figure_files import FIGURE_SUFFIXES
from lexcli.core.errors import SettingError
from lexcli.core.outputs import Outputs, replacing, write_text
from lexcli.tables.writing import csv_text, json_text
from lexcli.tui.common.scene import Scene

_FIGURE_SIZE = 120, 48


def offers(scene: Scene) -> dict[str, tuple[str, ...]]:
    """What the scene can save, with the endings that each name may have."""
    offered: dict[str, tuple[str, ...]] = {"rows": (".csv", ".json")} if scene.rows else {}
    offered |= {"figure": FIGURE_SUFFIXES} if scene.charts else {}
    offered |= {kind: (file.suffix,) for kind, file in scene.files.items()}
    return offered | ({"runs": (".runs",)} if scene.runs else {})


def free_stem(name: str) -> str:
    """`name`, with a number if a file in the working folder has it already."""
    stems = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(stem for stem in stems if not any(Path().glob(f"{stem}.*")))


def occupied(paths: Mapping[str, Path], scene: Scene) -> list[Path]:
    """Refuse what must not be written, and give the files that only the user can give up."""
    outputs = Outputs(scene.inputs, overwrite=True)
    for kind, path in paths.items():
        if kind != "runs":
            outputs.claim(kind, path, suffixes=offers(scene)[kind])
        elif outputs.claim_folder(kind, path).exists():
            raise SettingError(kind, f"{path} exists; name a new folder")
    return [path for path in paths.values() if path.exists()]


def save(scene: Scene, kind: str, path: Path) -> None:
    if kind == "figure":
        from lexcli.charts.figure import save_figure

        save_figure([make(_FIGURE_SIZE) for make in scene.charts.values()], path)
    elif kind == "runs" and scene.runs:
        scene.runs(path)
    elif kind == "rows" and scene.rows:
        tables, is_json = [scene.rows()], path.suffix.lower() == ".json"
        write_text(path, json_text(tables, dict) if is_json else csv_text(tables))
    else:
        with replacing(path) as draft:
            draft.write_bytes(scene.files[kind].content())
