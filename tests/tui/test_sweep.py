import csv
import re
import time
from contextlib import suppress
from pathlib import Path

import pytest

from lexcli.core.progress import Cancelled
from lexcli.runs.labels import signed
from lexcli.studies.compare.studies import STUDIES
from lexcli.tui.dialogs import confirm
from lexcli.tui.sweep.study import LiveStudy

_SHORT = {"points": "6", "steps": "2000", "episodes": "50"}


@pytest.fixture(autouse=True)
def fewer_runs_of_filex(monkeypatch):
    """The screen and the command both make 20 of its thousand."""
    for filex in (pair.filex for study in STUDIES.values() for pair in study.pairs):
        monkeypatch.setitem(
            filex.values, filex.swept, re.sub(":1000$", ":20", filex.values[filex.swept])
        )


async def test_a_sweep_gives_the_taus_of_its_command_and_its_runs_reopen(lab, check_command):
    async with lab("sweep", (120, 36), fields=_SHORT, game="recon") as user:
        await user.sees("▶ .* 6 of 6 runs")
        shown = await user.rests()
        assert re.search(r"agents' runs 6 .* FiLex's runs 20", shown) and "of 1 " not in shown
        rows = await check_command(user)
        legends = [f"τ = {signed(float(row['tau']))}" for row in rows]
        assert len(legends) == 2 and all(legend in shown for legend in legends)
        assert "● recon" in shown and "· FiLex" in shown

        await user.open("sweep.runs")
        await user.sees(r"compare sweep\.runs/")
        reopened = await user.rests()
        assert all(legend in reopened for legend in legends)
        await check_command(user)


async def test_another_hyperparameter_brings_its_range_and_waits_for_r(lab, check_command):
    async with lab("sweep", fields=_SHORT) as user:
        await user.sees("▶ .* 6 of 6 runs")
        await user.choose("sweep", "temperature")
        await user.sees(r"(?s)from +0\.1 .*to +10 .*press r to sweep")
        await user.press("r")
        await user.sees(r"(?s)Entropy against temperature.*▶ .* 6 of 6 runs")
        assert len(await check_command(user)) == 2


async def test_the_papers_four_panels_can_be_paused_and_stopped(lab, monkeypatch):
    run = LiveStudy.run

    def never_ending(study, sweeps, watch):
        def hold(done, total):
            watch(done, total)
            while study.finished:  # Until stopping makes `watch` raise.
                time.sleep(0.01)
                watch(done, total)

        run(study, sweeps, hold)

    async with lab("sweep", fields={**_SHORT, "points": "2"}) as user:
        await user.sees("▶ .* 2 of 2 runs")
        monkeypatch.setattr(LiveStudy, "run", never_ending)
        await user.press("a")
        await user.sees(r"[1-9]\d* of 160 runs")
        await user.press("space")
        await user.sees("of 160 runs · paused")
        await user.press("x")
        await user.sees(r"stopped · \d+ of 160 runs")
        shown = await user.rests()
        assert re.search("learning rate +buffer size +size S +steps", shown)

        monkeypatch.setattr(confirm, "DEAR_SECONDS", 0)
        await user.press("r")
        await user.sees("are not saved")
        await user.press("escape")
        await user.until(lambda: user.text == shown)


async def test_a_grid_with_repeats_gives_the_runs_of_its_command(lab, check_command):
    grid = {**_SHORT, "points": "3", "runs": "2", "second": "size", "values": "8,4"}
    async with lab("sweep", (120, 36), fields=grid, game="recon") as user:
        await user.sees("▶ .* 12 of 12 runs")
        assert re.search("(?s)● recon, size S = 8.*■ recon, size S = 4", await user.rests())
        assert user.command[0] == "train" and len(await check_command(user)) == 12


async def test_stopped_runs_are_saved_and_carried_on_by_the_command_and_the_screen(
    lab, cli, monkeypatch
):
    run = LiveStudy.run

    def stopping_early(study, sweeps, watch):
        def stop(done, total):
            if study.finished:
                raise Cancelled
            watch(done, total)

        with suppress(Cancelled):
            run(study, sweeps, stop)

    store = Path("sweep.runs/paper-recon-learning_rate.csv")

    def stored():
        with store.open() as file:
            return list(csv.DictReader(file))

    fields = {**_SHORT, "steps": "4000"}
    with monkeypatch.context() as patch:
        patch.setattr(LiveStudy, "run", stopping_early)
        async with lab("sweep", (120, 36), fields=fields, game="recon") as user:
            await user.sees("stopped · [1-5] of 6 runs")
            await user.rests()
            command = user.command
            await user.save_rows()
    early = stored()
    resumed = cli(*command, "--runs-dir", "sweep.runs")
    assert f"{20 + len(early)} of the 26 runs are already" in resumed.stderr
    assert resumed.stdout == cli(*command).stdout and all(row in stored() for row in early)
    finished = store.stat().st_mtime_ns

    async with lab("sweep", (120, 36), fields={**fields, "seed": "7"}, game="recon") as user:
        await user.focus("runs_dir")
        await user.paste("sweep.runs")
        await user.sees(r"(?s)6 of 6 runs.*--seed 1\s+--runs-dir sweep\.runs")
    assert store.stat().st_mtime_ns == finished


async def test_any_table_opens_and_the_advice_names_a_field_that_works(lab, check_command):
    async with lab("sweep", fields={"points": "x"}) as user:
        Path("a").write_bytes("kind,loss\né,1\né,2\nb,3\nb,5\n".encode("latin-1"))
        await user.open("a")
        await user.sees("✗ Failed")
        shown = await user.rests()
        assert "“encoding”" in shown and "--" not in shown and shown.count("UTF-8") == 1
        await user.focus("encoding")
        await user.paste("latin-1")
        await user.sees("Loss by kind")
        assert [row["mean"] for row in await check_command(user)] == ["1.5", "4.0"]
