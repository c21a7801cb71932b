import json
from pathlib import Path

from PIL import Image


async def test_a_file_is_replaced_only_when_the_user_says_so(lab):
    mine = Path("a.json")
    async with lab() as user:
        mine.write_text("mine")
        Path("filex.csv").write_text("mine too")
        await user.sees("--lexicon")
        await user.rests()
        await user.press("z", "ctrl+s")
        await user.sees(r"rows +filex-2\.csv")
        await user.paste("a.json")
        await user.sees(r"a\.json already exists")
        await user.press("enter")  # The safe answer is the default.
        await user.until(lambda: "already" not in user.text)
        await user.rests()
        assert mine.read_text() == "mine" and not Path("filex-2.png").exists()

        await user.press("enter")
        await user.sees("already exists")
        await user.press("y")
        await user.sees("Saved")
    assert len(json.loads(mine.read_text())["rows"]) == 64
    assert Image.open("filex-2.png").size[0] == 1500  # Of the zoomed chart alone.
    assert Path("filex.csv").read_text() == "mine too"


async def test_a_bad_name_or_an_input_is_refused_in_the_dialog(lab, messages):
    corpus = messages.rename("m.json")
    before = corpus.read_bytes()
    async with lab("grammar", corpus=corpus.absolute()) as user:
        await user.sees(r"\$ lexcli grammar m\.json")
        await user.press("ctrl+s")
        await user.sees("Enter save")
        await user.paste("m.js")
        await user.sees(r"✗ rows: m\.js must end in \.csv or \.json")
        await user.press("end", *"on", "enter")
        await user.sees(r"✗ rows: m\.json is an input")
        await user.press("home", *"x/", "enter")
        await user.sees("✗ rows: cannot write x/")
    assert list(Path().iterdir()) == [corpus]
    assert corpus.read_bytes() == before
