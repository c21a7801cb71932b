"""The dark and the light theme. The charts' mid-tones read on both."""

from textual.theme import Theme

DARK = Theme(
    name="lexcli-dark",
    primary="#5aaef0",
    secondary="#10a37a",
    accent="#f5a742",
    warning="#f5a742",
    error="#f2685c",
    success="#3fc49b",
    foreground="#d9dfe8",
    background="#0e1218",
    surface="#161c25",
    panel="#242d3a",
)

LIGHT = Theme(
    name="lexcli-light",
    primary="#1668b0",
    secondary="#0b7d5d",
    accent="#a85400",
    warning="#a85400",
    error="#c22a1d",
    success="#0b7d5d",
    foreground="#1d2530",
    background="#e9edf2",
    surface="#ffffff",
    panel="#d3dae3",
    dark=False,
)
