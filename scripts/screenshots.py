"""Make the README's screenshots from the real app: python -m scripts.screenshots

Each cell is painted here, as an SVG of text would need the reader to have the right font.
"""

import asyncio
import os
import re
from pathlib import Path

from matplotlib.font_manager import FontProperties, findfont
from PIL import Image, ImageDraw, ImageFont
from rich.style import Style

from lexcli.tui.app import Laboratory
from lexcli.tui.session import Session
from tests.tui.user import User

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
COLUMNS, ROWS = 160, 48
WIDTH, HEIGHT = 12, 24
SCREENS = ("train", "sweep", "pareto")

_FONTS = {
    bold: ImageFont.truetype(
        findfont(FontProperties(family="DejaVu Sans Mono", weight="bold" if bold else "normal")), 20
    )
    for bold in (False, True)
}
_HAT = "\N{COMBINING CIRCUMFLEX ACCENT}"
_BRAILLE_DOTS = ((0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3))
_BLOCKS = {"▀": (0, 4)} | {block: (7 - place, 8) for place, block in enumerate("▁▂▃▄▅▆▇█")}
"""The top and the bottom of each, in eighths of a cell."""


def paint_cell(letter: str, style: Style) -> Image.Image:
    assert style.color and style.bgcolor
    ink, ground = style.color.get_truecolor(), style.bgcolor.get_truecolor()
    if style.reverse:
        ink, ground = ground, ink
    cell = Image.new("RGB", (WIDTH, HEIGHT), ground)
    pen = ImageDraw.Draw(cell)
    if letter in _BLOCKS:
        top, bottom = (eighths * HEIGHT // 8 for eighths in _BLOCKS[letter])
        pen.rectangle((0, top, WIDTH, bottom - 1), ink)
    elif "⠀" <= letter <= "⣿":  # The font has no Braille.
        for bit, (across, down) in enumerate(_BRAILLE_DOTS):
            if ord(letter) >> bit & 1:
                x, y = across * WIDTH // 2 + 1, down * HEIGHT // 4 + 1
                pen.ellipse((x, y, x + 3, y + 3), ink)
    else:
        # The hat of β̂ is drawn as a letter of its own, raised to clear the β.
        for place, mark in enumerate(letter.replace(_HAT, "ˆ")):
            pen.text((0, -3 * place), mark, ink, _FONTS[bool(style.bold)])
    return cell


def paint(text: str, app: Laboratory) -> Image.Image:
    columns, rows = app.size
    picture = Image.new("RGB", (columns * WIDTH, rows * HEIGHT))
    for y, row in enumerate(text.split("\n")):
        for x, letter in enumerate(re.findall(f".{_HAT}?", row + " " * columns)[:columns]):
            cell = paint_cell(letter, app.screen.rich_style + app.screen.get_style_at(x, y))
            picture.paste(cell, (x * WIDTH, y * HEIGHT))
    return picture


async def photograph(screen: str, size: tuple[int, int] = (COLUMNS, ROWS)) -> Image.Image:
    app = Laboratory(Session(seed=1), screen)
    async with app.run_test(size=size) as pilot:
        user = User(pilot)
        # Reading the screen meanwhile would slow the run, whose speed is on show.
        await user.until(lambda: getattr(app.screen, "scene", None))
        await user.rests()
        return paint(user.text, app)


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    IMAGES.mkdir(exist_ok=True)
    for screen in SCREENS:
        target = IMAGES / f"tui-{screen}.png"
        asyncio.run(photograph(screen)).save(target, optimize=True)
        print(f"Wrote {target}")
