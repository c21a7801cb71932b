import re
from pathlib import Path

import pytest

from lexcli.tui.dialogs import confirm

_SHORT = {"steps": "1024", "episodes": "100"}
_DONE = "▶ .* step 1,024 of 1,024"


async def test_a_run_shows_its_map_and_curves_and_can_be_scrubbed(lab, check_command):
    fields = {"steps": "4096", "episodes": "100", "learning_rate": "0.02"}
    async with lab("train", size=(130, 60), fields=fields) as user:
        await user.sees("▶ .* step 4,096 of 4,096")
        final = await user.rests()
        assert len(re.findall(r"\d+[→↗↑↖←↙↓↘]", final)) > 4
        assert re.search(r"steps a second +[\d,]+", final)
        assert "× argmax" in final and "success rate" in final
        (row,) = await check_command(user)
        assert f"Lexicon: {float(row['entropy']):.2f} bits" in final

        await user.click("━+●")
        await user.sees("step 0 of 4,096")
        untrained = float(re.search(r"Lexicon: (\S+) bits", await user.rests())[1])
        assert untrained > float(row["entropy"]) + 1
        await user.press("]")
        await user.sees("step 256 of 4,096")


@pytest.mark.parametrize(
    ("game", "title"),
    [
        ("nodyn", "Words and their steps"),
        ("recon", "Reply to each word"),
    ],
)
async def test_each_game_has_a_chart_of_its_words(lab, check_command, game, title):
    async with lab("train", fields=_SHORT, game=game) as user:
        await user.sees(_DONE)
        assert title in await user.rests()
        (row,) = await check_command(user)
        assert row["game"] == game


async def test_the_sb3_engine_can_be_paused_and_stopped_straight_from_its_list(lab):
    pytest.importorskip("stable_baselines3")
    async with lab("train", fields={"engine": "sb3", "steps": "1024000"}) as user:
        await user.focus("engine")
        await user.sees(r"(?s)step [1-9][\d,]* of 1,024,000 · [\d,]+/s.*--engine sb3")
        await user.press("space")
        await user.sees("paused · step")
        await user.press("x")
        await user.sees("stopped · step")
        await user.press("ctrl+s")
        await user.sees(r"figure +train\.png")
        assert "train.csv" not in user.text  # An unfinished run has no row.


async def test_settings_that_clash_are_marked_at_the_field(lab):
    async with lab("train", fields={"goal_radius": "9"}) as user:
        await user.sees("(?s)✗ goal radius +9.*must be less than the world radius")


async def test_a_game_in_a_file_joins_the_list(lab):
    async with lab("train", fields={"steps": "x"}, game="games/[b]my.py") as user:
        await user.sees(r"game +\[b\]my\.py")


async def test_quitting_asks_before_it_loses_a_long_run_on_any_screen(lab, monkeypatch):
    monkeypatch.setattr(confirm, "DEAR_SECONDS", 1e-9)
    async with lab("train", fields=_SHORT) as user:
        await user.sees(_DONE)
        await user.press("f", "q")
        await user.sees("Runs that took .* are not saved")
        await user.press("n", "t")
        await user.sees(_DONE)
        await user.save_rows()
        await user.press("q")
        assert user.app.return_code == 0


async def test_only_the_games_settings_show_and_save_keeps_agents_and_messages(lab, cli):
    async with lab("train", (120, 36), {**_SHORT, "world_radius": "x"}, game="signal") as user:
        await user.sees(_DONE)
        shown = await user.rests()
        assert "The words for each class" in shown and "gamma" in shown and "radius" not in shown
        command = user.command
        await user.save_rows()
    assert cli(*command, "--messages", "own.jsonl").exit_code == 0
    assert Path("train.messages.jsonl").read_bytes() == Path("own.jsonl").read_bytes()
    entropy = ("--columns", "entropy")
    assert (
        cli("train", "--load", "train.agents.npz", *entropy).stdout
        == cli(*command, *entropy).stdout
    )
