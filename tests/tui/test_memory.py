"""The Memory screen."""


async def test_the_screen_shows_the_decay_and_the_command_for_it(lab, messages, check_command):
    async with lab("memory", fields={"within": "yes"}, corpus=messages) as user:
        await user.sees("(?s)reach 3.*Information against distance.*memory m.jsonl --within")
        assert [row["distance"] for row in await check_command(user)] == ["1", "2", "3"]


async def test_keys_step_through_the_states(lab, messages, check_command):
    fields = {"max_history": "1", "shuffles": "5"}
    async with lab("memory", fields=fields, corpus=messages) as user:
        await user.sees("finds the ε-machine")
        await user.press("]")
        await user.sees(r"(?s)After \. comes.*state 1 of 6")
        await user.press("]")
        await user.sees(r"(?s)After \d comes.*state 2 of 6")
        assert len({row["state"] for row in await check_command(user)}) == 6
