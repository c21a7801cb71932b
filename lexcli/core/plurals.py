"""Numbers of things, in words."""


def counted(number: int, thing: str) -> str:
    """Such as "1 run", "1,000 runs" or "2 classes"."""
    ending = "" if number == 1 else "es" if thing.endswith("s") else "s"
    return f"{number:,} {thing}{ending}"
