from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def test_the_example_notebook_shows_its_results_and_figures(tmp_path, monkeypatch):
    nbclient = pytest.importorskip("nbclient")
    nbformat = pytest.importorskip("nbformat")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [
        output.data
        for cell in notebook.cells
        for output in cell.get("outputs", ())
        if output.output_type == "execute_result"
    ]
    assert sum("image/png" in data for data in shown) == 2
    assert sum("<table>" in data.get("text/html", "") for data in shown) == 3
    assert all(len(data["text/plain"]) < 250 for data in shown if "text/html" in data)
    assert (tmp_path / "entropy.pdf").read_bytes().startswith(b"%PDF")
