import re
import time
from pathlib import Path

from lexcli.runs.view import signed
from lexcli.tui.dialogs import confirm
from lexcli.tui.sweep.scene import LiveStudy

_SHORT = {"points": "6", "steps": "2000", "episodes": "50"}


async def test_a_sweep_gives_the_taus_of_its_command_and_its_runs_reopen(lab, check_command):
    async with lab("sweep", fields=_SHORT, game="recon") as user:
        await user.sees("▶ .* 6 of 6 runs")
        shown = await user.rests()
        rows = await check_command(user)
        legends = [f"τ = {signed(float(row['tau']))}" for row in rows]
        assert len(legends) == 2 and all(legend in shown for legend in legends)
        assert "● recon" in shown and "× FiLex" in shown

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

    def never_ending(study, jobs, watch):
        def hold(done, total):
            watch(done, total)
            while study.finished:  # Until stopping makes `watch` raise.
                time.sleep(0.01)
                watch(done, total)

        run(study, jobs, hold)

    async with lab("sweep", fields=_SHORT) as user:
        await user.sees("▶ .* 6 of 6 runs")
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


async def test_a_file_that_holds_no_results_is_a_notification(lab):
    async with lab("sweep", fields=_SHORT) as user:
        Path("a").write_text("x,y\n1,2\n")
        await user.sees("▶ .* 6 of 6 runs")
        await user.open("a")
        await user.sees("(?s)Failed.*there is no column 'entropy'")
        assert "Entropy against learning rate" in user.text
