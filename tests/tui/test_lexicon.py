"""The Lexicon screen."""


async def test_the_laws_and_the_fit_of_the_shared_corpus(lab, messages, check_command):
    fields = {"iterations": "20", "simulations": "39"}
    async with lab("lexicon", corpus=messages, fields=fields) as user:
        await user.sees("(?s)Frequency against rank.*the best β is")
        await user.press("]")
        await user.sees("(?s)Zipf's law.*random typing")
        (row,) = await check_command(user)
        assert (row["unit"], row["size"], row["tokens"]) == ("messages", "5", "1200")
        await user.fill("size", "3")
        await user.sees("is 3, but the corpus has 5")
