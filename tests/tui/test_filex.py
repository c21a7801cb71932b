"""The FiLex screen, and through it what all the screens share."""

import re
import threading
from pathlib import Path

import pytest

import lexcli
from lexcli.core.settings import lookup
from lexcli.models.filex.settings import FilexSettings
from lexcli.tui.filex.scene import FilexReplay
from lexcli.tui.widgets.stepping import step


def headline(**settings):
    """How a narrow screen gives the entropy of this run."""
    (entropy,) = lexcli.sweep("filex", **{"seed": 1} | settings).columns["entropy"]
    return rf"entropy \(bits\) {entropy:.3f}"


async def test_the_result_follows_typing_arrows_and_the_mouse(lab, check_command):
    async with lab() as user:
        await user.sees(headline())
        before = await user.rests()
        assert "word, by rank" in before and "█" in before
        await user.press("2")
        await user.sees(headline(alpha=2))
        await user.press("up", "tab", "down")
        await user.sees(headline(alpha=3, beta=7))
        await user.click(r"(?m)▴$")  # The last field of the first row.
        await user.sees(headline(alpha=3, beta=7, size=128))
        assert (await user.rests()).count("█") != before.count("█")
        assert len(await check_command(user)) == 128


async def test_a_moment_of_the_process_is_a_shorter_run(lab, check_command):
    async with lab() as user:
        await user.sees("iteration 1,000 of 1,000")
        await user.click("━{20}●")
        moment = int((await user.sees(r"iteration (\d+) of"))[1])
        await user.sees(headline(iterations=moment))
        await check_command(user)
        await user.press("]")
        await user.sees(rf"iteration (?!{moment} )\d+ of")


async def test_space_plays_from_the_start_to_the_end(lab):
    async with lab() as user:
        await user.fill("iterations", "2")
        await user.sees("iteration 2 of 2")
        await user.press("[", "[")
        await user.sees(r"entropy \(bits\) 6\.000")
        await user.press("space")
        await user.sees("▶ .* iteration 2 of 2")
        await user.sees(headline(iterations=2))


async def test_a_new_seed_is_in_the_command_that_is_copied(lab):
    async with lab() as user:
        await user.press("n")
        seed = (await user.sees(r"--seed (?!1 )(\d+)"))[1]
        await user.sees(headline(seed=seed))
        await user.press("c")
        await user.until(lambda: user.app.clipboard)
        assert user.app.clipboard == f"lexcli filex --seed {seed} --lexicon"


async def test_a_bad_value_is_marked_at_its_field_until_it_is_mended(lab):
    async with lab() as user:
        await user.sees(headline())
        await user.fill("beta", "-3")
        await user.sees("✗ beta β: must be a whole number .* not '-3'")
        assert re.search("✗ beta β +-3", user.text)
        assert re.search(headline(), user.text)
        await user.press("home", "delete")
        await user.sees(headline(beta=3))
        assert "✗" not in user.text


async def test_a_stale_result_is_never_shown(lab, monkeypatch):
    begun, let_go = ({alpha: threading.Event() for alpha in (2, 25)} for _ in range(2))
    run = FilexReplay.run

    def held(settings, seed, progress):
        begun[settings.alpha].set()
        let_go[settings.alpha].wait()
        return run(settings, seed, lambda *_: None)  # It does not hear that it was cancelled.

    async with lab() as user:
        await user.sees(headline())
        monkeypatch.setattr(FilexReplay, "run", held)
        await user.press("2")
        await user.until(begun[2].is_set)
        await user.press("5")
        await user.sees("alpha α +25")
        let_go[2].set()
        await user.until(begun[25].is_set)
        await user.pilot.pause()
        assert re.search(headline(), user.text)
        let_go[25].set()
        await user.sees(headline(alpha=25))
        assert "--alpha 25" in await user.rests()


async def test_a_failed_run_is_a_notification_that_the_next_run_clears(lab, monkeypatch):
    def fail(*_):
        raise MemoryError("no [bold]room\x1b[2J")

    async with lab() as user:
        await user.sees(headline())
        with monkeypatch.context() as patch:
            patch.setattr(FilexReplay, "run", fail)
            await user.press("2")
            await user.sees(r"MemoryError: no \[bold\]room")
            assert "\x1b" not in user.text
        await user.press("5")
        await user.sees(headline(alpha=25))
        await user.until(lambda: "MemoryError" not in user.text)


async def test_help_zoom_and_theme(lab):
    async with lab(size=(100, 50)) as user:
        await user.press("?")
        await user.sees("(?s)rich get richer.*alpha α +Total starting weight.*Draw a new seed")
        await user.press("escape")
        await user.rests()
        await user.click("Entropy over time", times=2)
        await user.until(lambda: "word, by rank" not in user.text)
        await user.press("escape")
        await user.sees("word, by rank")

        def brightness():
            return sum(user.app.screen.get_style_at(50, 20).bgcolor.triplet) / 3

        assert brightness() < 50
        await user.click("Theme")
        await user.until(lambda: brightness() > 200)


@pytest.mark.parametrize(
    ("name", "value", "direction", "expected"),
    [
        ("alpha", 0.001, 1, 0.0015),
        ("alpha", 0.001, -1, 0.0007),
        ("alpha", 1e12, 1, 1e12),
        ("beta", 1, 1, 2),
        ("beta", 1, -1, 1),
        ("size", 100, -1, 64),
    ],
)
def test_an_arrow_goes_to_the_next_round_value_in_range(name, value, direction, expected):
    assert step(lookup(FilexSettings, name), value, direction) == expected


async def test_quitting_while_a_screen_is_being_built_is_clean(lab):
    async with lab(corpus=Path("absent.txt")) as user:
        user.app.switch_mode("pareto")
        user.app.switch_mode("filex")
        user.app.exit()
    assert user.app.return_code == 0
