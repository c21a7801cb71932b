import re

_SHORT = {"values": "4", "batch_size": "32", "updates": "300"}
_DONE = "▶ .* update 300 of 300"


async def test_the_language_forms_and_can_be_scrubbed(lab, check_command):
    async with lab("lewis", size=(160, 50), fields=_SHORT) as user:
        await user.sees(_DONE)
        final = await user.rests()
        assert "Messages" in final and "Compositionality" in final
        (row,) = await check_command(user)
        assert f"topsim {float(row['topsim']):.4g}" in re.sub(" +", " ", final)
        assert float(row["accuracy"]) > 0.3

        await user.click("━+●")
        await user.sees("update 0 of 300")
        assert await user.rests() != final


async def test_a_table_of_objects_names_the_grid(lab, check_command, tmp_path):
    rows = [f"{colour},{shape}" for colour in ("red", "[b]blue") for shape in ("ring", "cube")]
    (tmp_path / "things.csv").write_text("\n".join(["colour,shape", *rows]))
    fields = _SHORT | {"objects": "things.csv", "ending": "variable"}
    async with lab("lewis", size=(160, 50), fields=fields) as user:
        await user.sees(_DONE)
        final = await user.rests()
        assert "[b]blue" in final and "Length" in final and "attributes" not in final
        (row,) = await check_command(user)
        assert (row["objects"], row["values"]) == ("things.csv", "")


async def test_a_world_too_large_is_refused_at_its_field(lab):
    async with lab("lewis", fields=_SHORT | {"attributes": "15"}) as user:
        await user.sees("attributes: 15 with 4 values each")
