"""Keys that several screens have."""

from textual.binding import Binding, BindingType

NEW_SEED = Binding("n", "new_seed", "New seed", tooltip="Draw a new seed")
OPEN = Binding("o", "open", "Open", tooltip="Pick a corpus, or go back to the sample")
EVERY_SCREEN = [
    Binding("z", "zoom", "Zoom", tooltip="Enlarge each chart in turn (or double-click one)"),
    Binding("c", "copy", "Copy", tooltip="Copy the command that gives this result"),
    Binding("ctrl+s", "save", "Save", tooltip="Save the rows and the figure"),
]
"""Each screen lists these after its own, which is their order in the footer."""


def stepping(name: str, tooltip: str) -> list[BindingType]:
    """The keys that move along the timeline."""
    return [
        Binding("right_square_bracket", "step(1)", name, key_display="[ ]", tooltip=tooltip),
        Binding("right", "step(1)", show=False),
        Binding("left_square_bracket,left", "step(-1)", show=False),
        Binding("right_curly_bracket", "step(1, True)", show=False),
        Binding("left_curly_bracket", "step(-1, True)", show=False),
    ]
