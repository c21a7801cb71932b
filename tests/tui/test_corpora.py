"""The Grammar and Pareto screens."""

import re
from pathlib import Path

import lexcli


async def test_the_cursor_reads_out_pairs_and_a_key_merges_classes(lab, check_command):
    async with lab("grammar") as user:
        await user.sees("DT → NN attracts")
        assert "Dendrogram" in await user.rests()
        await user.press("down")
        await user.sees("EX → NN ")
        await user.press("right", "right", "right")
        await user.sees("EX → NNPS is too rare to tell")
        await user.click("(?m)(?<=^ CC    ) ")
        await user.sees("CC → CD repels")  # The map has scrolled by one column.
        await user.press("[", "[")
        await user.sees("32 of 34 classes")
        await user.sees("grammar --classes 32")
        assert len(await check_command(user)) == 32**2


async def test_a_corpus_picked_in_the_browser_serves_both_screens(lab, messages, check_command):
    async with lab("grammar") as user:
        await user.sees("34 of 34 classes")
        await user.press("o")
        await user.click(r"m\.jsonl")
        await user.sees(r"(?s)6 of 6 classes.*grammar m\.jsonl")
        await check_command(user)
        await user.click("Pareto")
        await user.sees(r"front: m\.jsonl")


async def test_a_bad_corpus_is_a_notification_and_no_trap(lab, messages):
    junk = messages.with_name("junk")
    junk.write_bytes(b"\x00\x01\xff\xfe junk")
    async with lab("grammar", corpus=junk) as user:
        await user.sees("Failed")
        await user.open("no")
        await user.sees("✗ There is no file or folder no")
        await user.click("Use the sample")
        await user.sees("34 of 34 classes")
        assert "junk" not in await user.rests()

        await user.open("junk")
        await user.sees("(?s)Failed.*this is the last result")
        assert "Couplings" in user.text
        await user.open("m.jsonl")
        await user.sees("6 of 6 classes")


async def test_a_corpus_and_its_name_stay_text(lab, tmp_path, check_command):
    corpus = tmp_path / "-[red]a b.conllu"
    words = ["[b]", "=1+1", "[/]"]
    sentence = "".join(f"{n}\t{w}\tw\tX\tX\t_\t0\t_\t_\t_\n" for n, w in enumerate(words, 1))
    corpus.write_text((sentence + "\n") * 30)
    async with lab("grammar", fields={"symbols": "words"}, corpus=corpus) as user:
        await user.sees("--symbols words")
        shown = await user.rests()
        assert all(word in shown for word in words)
        assert Path(user.command[1]).samefile(corpus)
        await check_command(user)


async def test_moving_along_the_front_or_turning_beta_changes_the_grammar(
    lab, messages, check_command
):
    front = lexcli.pareto(messages, seed=1).analyses[0].front
    async with lab("pareto", size=(140, 44), corpus=messages) as user:
        place = int((await user.sees(r"grammar (\d+) of"))[1])
        shown = await user.rests()
        for part in ("Boltzmann bound", "∘ shuffled", "straightness", "Word order", "› "):
            assert part in shown
        assert re.search(r"wins at β̂ +\d", shown) and "penalty" not in shown
        await user.press("]")
        await user.sees(f"grammar {place + 1} of")
        shown = await user.rests()
        picked = front.at_energy(float(user.command[-1]))
        assert re.search(rf"energy, entropy +{front.points.energy[picked]:.3f}", shown)
        assert f"Classes ({front.classes[picked]})" in shown
        await check_command(user)

        await user.fill("beta", "0")
        await user.sees(r"(?s)Classes \(1\).*--beta 0")
        await user.fill("beta", "9")
        await user.sees(r"(?s)Classes \(6\).*--beta 9")
        sentences = re.findall("› .*", await user.rests())
        await user.press("n")
        await user.until(lambda: re.findall("› .*", user.text) != sentences)


async def test_a_setting_that_does_not_apply_is_hidden_and_has_no_effect(lab, messages):
    fields = {"objectives": "information", "moves": "flip", "beta": "0.5", "shuffles": "0"}
    async with lab("pareto", size=(140, 44), fields=fields, corpus=messages) as user:
        await user.sees("Information bottleneck")
        shown = await user.rests()
        assert not any(name in shown for name in ("moves", "beta", "penalty", "straightness"))
