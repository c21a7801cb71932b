import csv
import json
import re
import shlex
from pathlib import Path

import numpy as np
import pandas
import pytest

import lexcli
from lexcli.corpus.series import Unpadded

MEANINGS = [[a, b] for a in range(3) for b in range(4)]
MESSAGES = [[1 + a] * (1 + b % 2) + [5 + b // 2] for a, b in MEANINGS]
MEASURES = ("topsim", "posdis", "bosdis", "information", "rows", "mean_length")


def values(*sources, attributes="all", **settings):
    row = lexcli.meaning(*sources, shuffles=0, attributes=attributes, **settings).rows[0]
    return pytest.approx([row[name] for name in MEASURES])


@pytest.fixture(scope="module")
def expected():
    return values(messages=MESSAGES, meanings=MEANINGS).expected


@pytest.fixture
def save(tmp_path):
    def save(rows, name="l.csv", **dialect):
        with (tmp_path / name).open("w", newline="") as file:
            if name.endswith(".jsonl"):
                file.writelines(json.dumps(row) + "\n" for row in rows)
            else:
                writer = csv.DictWriter(file, rows[0], **dialect)
                writer.writeheader()
                writer.writerows(rows)
        return tmp_path / name

    return save


def table(spell=lambda message: " ".join(map(str, message)), **more):
    return [
        {"message": spell(message), "colour": "rgb"[a], "shape": b, **more}
        for message, (a, b) in zip(MESSAGES, MEANINGS, strict=True)
    ]


@pytest.mark.parametrize(
    "spell",
    [
        lambda m: " ".join(map(str, m)),
        lambda m: ",".join(map(str, m)),
        lambda m: "-".join(map(str, m)),
        str,
        lambda m: str(list(np.array(m))),
        lambda m: str(tuple(m)),
        lambda m: str(np.array(m)),
        lambda m: str(np.array(m, float)),
        lambda m: f"tensor({m}, device='cuda:0')",
        lambda m: str([f"w {symbol}" for symbol in m]),
    ],
)
def test_a_cell_holds_a_message_as_people_print_it(spell, save, expected):
    assert values(save(table(spell))) == expected


@pytest.mark.parametrize("name", ["l.jsonl", "l.csv"])
@pytest.mark.parametrize("form", [list, lambda m: {"a": m[0], "b": f"v{m[1]}"}])
def test_a_meaning_is_an_array_or_an_object(name, form, save, expected):
    rows = [{"meaning": form(a), "message": b} for a, b in zip(MEANINGS, MESSAGES, strict=True)]
    assert values(save(rows, name)) == expected


def test_python_objects_give_the_same(expected):
    frame = pandas.DataFrame(table(list))
    assert values(frame) == expected
    assert values(frame.rename(columns={"message": "said"}), message_column="said") == expected
    assert values(messages=frame["message"], meanings=frame[["colour", "shape"]]) == expected
    junk = np.array([[*message, 0, 7, 0][:5] for message in MESSAGES], np.int32)
    assert values(messages=junk, meanings=np.float32(MEANINGS), end_token=0) == expected
    padded = [[*message, 9, 9][:4] for message in MESSAGES]
    assert values(messages=padded, meanings=MEANINGS, padding=9) == expected


def test_an_accent_is_the_same_however_it_is_encoded(expected):
    meanings = [[["\u00fc", "u\u0308"][b % 2] * (a + 1), b] for a, b in MEANINGS]
    assert values(messages=MESSAGES, meanings=meanings) == expected


def test_codes_that_python_would_read_as_one_number_stay_apart():
    meanings = [["1_11", "01"], ["11_1", "01"], ["1_11", "001"]]
    assert (
        lexcli.meaning(messages=[1, 2, 3], meanings=meanings, shuffles=0).rows[0]["unique_meanings"]
        == 3
    )


def test_a_message_may_have_a_column_for_each_position(tmp_path, expected):
    frame = pandas.DataFrame(
        [[*message, None][:3] for message in MESSAGES], columns=["m1", "m2", "m3"]
    )
    frame = frame.join(FRAME[["colour", "shape"]])
    frame.to_csv(tmp_path / "l.csv", index=False)
    for source in (frame, tmp_path / "l.csv"):
        assert values(source, message_column="m1,m2,m3") == expected


def test_dummies_keep_their_names_and_may_lack_their_first_value():
    frame = pandas.concat([FRAME] * 4, ignore_index=True)
    dummies = pandas.get_dummies(frame, columns=["colour", "shape"], drop_first=True)
    with pytest.raises(lexcli.InputError, match="look one-hot"):
        lexcli.meaning(dummies, attributes="all")
    assert values(dummies, meaning_type="one-hot") == values(frame).expected
    entries = lexcli.meaning(
        dummies, attributes="all", meaning_type="one-hot", shuffles=0
    ).dictionary
    assert ("1", "colour", "r") in {(e["symbol"], e["attribute"], e["value"]) for e in entries}


def test_a_real_attribute_beside_one_hot_ones_is_binned():
    meanings = [[*np.eye(3)[a], b + row / 99] for row, (a, b) in enumerate(MEANINGS)]
    binned = values(messages=MESSAGES, meanings=meanings, meaning_type="one-hot")
    assert binned == values(messages=MESSAGES, meanings=MEANINGS).expected


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"shape": "NA"}, "line 4: shape has no finite value"),
        ({"message": "[1, 5"}, "'[1, 5' is no list in brackets"),
        ({"message": str(np.eye(2))}, "give argmax(-1)"),
        ({"message": ""}, "line 4: the message is empty, or missing"),
        ({"shape": "#DIV/0!"}, "shape has '#DIV/0!', which may be no value"),
        ({"colour": "R"}, "colour has 'R' and 'r'"),
        ({"epoch": 2}, "more than one epoch"),
    ],
)
def test_a_doubtful_cell_is_pointed_out(change, said, save, cli):
    rows = table(list, epoch=1)
    rows[2] |= change
    assert said in cli("meaning", save(rows), "--attributes=colour,shape", "--shuffles=0").stderr


def test_empty_cells_are_empty_messages_on_request(save):
    rows = [row | {"message": "" if row["shape"] else row["message"]} for row in table()]
    said = [row["message"].split() for row in rows]
    assert values(save(rows), symbols="tokens") == values(messages=said, meanings=MEANINGS).expected


def test_a_file_that_says_it_has_no_padding_is_believed(save):
    rows = table(lambda message: [*message, 0, 0, 0][:5])
    marked = save([row | {"padded": False} for row in rows], "l.jsonl")
    assert values(marked) == (kept := values(rows, padding="none").expected)
    assert values(messages=Unpadded(row["message"] for row in rows), meanings=MEANINGS) == kept


@pytest.mark.parametrize("more", [{"condition": 1}, {"meaning": "r0"}, {"input": [0, 1]}])
def test_columns_are_attributes_only_when_named(more, save, cli, expected):
    path = save(table(**more))
    assert f"It has colour, shape, {next(iter(more))}. Name" in cli("meaning", path).stderr
    assert values(path, attributes="colour, shape") == expected


@pytest.mark.parametrize("name", ["l.csv", "l.jsonl"])
def test_merging_repeats_keeps_their_counts_and_their_lines(name, save):
    picks = np.random.default_rng(1).integers(12, size=1500)
    rows = [{"meaning": MEANINGS[i], "message": MESSAGES[i]} for i in picks]
    apart = {"messages": [MESSAGES[i] for i in picks], "meanings": np.array(MEANINGS)[picks]}
    assert values(save(rows, name)) == values(**apart).expected
    rows[1300] = rows[1300] | {"meaning": [1]}
    with pytest.raises(lexcli.InputError, match=r"line 130[12]: the meaning must have 2"):
        values(save(rows, name))


def test_a_message_with_a_gap_or_read_as_a_number_is_refused():
    with pytest.raises(lexcli.InputError, match="row 2: the message has a gap"):
        values({"a": [1, None], "b": [2, 3], "meaning": [1, 2]}, message_column="a,b")
    with pytest.raises(lexcli.InputError, match="'565' could be one symbol or several"):
        values({"message": [565, 575], "meaning": [1, 2]})


def test_meanings_of_unequal_words_are_single_values_only_on_request(save):
    apart = {"messages": ["a b", "a c", "d"], "meanings": ["red star", "red ring", "dog"]}
    path = save([{"message": a, "meaning": b} for a, b in zip(*apart.values(), strict=True)])
    for sources, given in (([path], {}), ([], apart)):
        with pytest.raises(lexcli.InputError, match="attributes='meaning'"):
            lexcli.meaning(*sources, **given)
        whole = lexcli.meaning(*sources, **given, attributes="meaning", shuffles=0)
        assert whole.rows[0]["attributes"] == ["meaning"]


def test_attributes_can_be_chosen():
    wide = [[*meaning, row] for row, meaning in enumerate(MEANINGS)]
    chosen = values(messages=MESSAGES, meanings=wide, attributes=["attribute_1", "attribute_2"])
    assert chosen == values(messages=MESSAGES, meanings=MEANINGS).expected


def test_counts_repeat_rows(save):
    rows = [row | {"n": place % 3} for place, row in enumerate(table())]
    repeated = [row for place, row in enumerate(table()) for _ in range(place % 3)]
    assert values(save(rows), count_column="n") == values(repeated).expected


def test_other_keys_beside_a_meaning_are_no_attributes(save, expected):
    pairs = zip(MEANINGS, MESSAGES, strict=True)
    rows = [{"meaning": a, "message": b, "frequency": 0.1, "held_out": False} for a, b in pairs]
    assert values(save(rows, "l.jsonl")) == expected


def test_real_values_may_have_decimal_commas(save):
    rows = [{"message": row["message"], "x": row["shape"] + 0.5} for row in table()]
    commas = [row | {"x": str(row["x"]).replace(".", ",")} for row in rows]
    assert values(save(commas, delimiter=";")) == values(rows).expected


def test_one_hot_values_keep_their_numbers_though_some_never_occur():
    hot = np.eye(5)[np.array(MEANINGS)].reshape(12, -1)
    decoded, plain = (
        lexcli.meaning(messages=MESSAGES, meanings=given, meaning_type=kind, shuffles=0).dictionary
        for given, kind in ((hot, "one-hot"), (MEANINGS, None))
    )
    assert decoded == plain


FRAME, HOT = pandas.DataFrame(table()), "--meaning-type one-hot"
ONE_HOT = [
    {"meaning": [*np.eye(3)[a], *np.eye(4)[b]], "message": message}
    for message, (a, b) in zip(MESSAGES, MEANINGS, strict=True)
]


@pytest.mark.parametrize(
    ("rows", "name", "advice"),
    [
        (ONE_HOT, "l.jsonl", "--meaning-type one-hot"),
        (pandas.get_dummies(FRAME, columns=["colour", "shape"]).to_dict("records"), "l.csv", HOT),
        (
            pandas.get_dummies(FRAME, columns=["shape"])
            .assign(colour=FRAME.colour)
            .to_dict("records"),
            "l.jsonl",
            HOT,
        ),
        (
            [{"sender_input": r["meaning"], "message": r["message"]} for r in ONE_HOT],
            "l.jsonl",
            HOT,
        ),
        (table(lambda m: " ".join(map(str, [*m, "NA"][:3]))), "l.csv", "--padding NA"),
        (
            [r | {"colour": r["colour"].replace("r", "NA")} for r in table()],
            "l.csv",
            "--meaning-type categorical",
        ),
        (table(count=1), "l.csv", "--count-column count"),
        (table(count=7), "l.csv", "--count-column none"),
        (table(lambda m: "".join(map(str, m))), "l.csv", "--symbols characters"),
        ([r | {"shape": r["shape"] / 8} for r in table()], "l.csv", "--meaning-type binned"),
        (table(lambda m: [*m, 0, 0, 0][:5]), "l.jsonl", "--end-token 0"),
    ],
)
def test_a_doubtful_file_is_refused_with_advice_that_works(rows, name, advice, save, cli, expected):
    command = "meaning", save(rows, name), "--attributes", "all"
    refused = cli(*command)
    assert refused.exit_code == 2 and advice in refused.stderr
    followed = cli(*command, "--shuffles", 0, "--format", "json", *shlex.split(advice))
    row = json.loads(followed.stdout)["rows"][0]
    assert [row[name] for name in MEASURES] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"meaning": [1]}, "line 3: the meaning must have 2 values"),
        ({"meaning": None}, "line 3: the meaning must have 2 values"),
        ({"meaning": [1, None]}, "line 3: attribute_2 has no value"),
        ({"meaning": [1, float("nan")]}, "line 3: attribute_2 has no finite value"),
        ({"meaning": [1, [2]]}, "line 3: attribute_2 must be one number or text"),
        ({"message": None}, "line 3: there is no message"),
        ({"message": [[0.2, 0.8]]}, "message 3: a token must be"),
        ({"message": [1] * 1001}, "line 3: a message of 1,001 symbols"),
    ],
)
def test_a_bad_row_is_named(change, problem, save):
    rows = [{"meaning": a, "message": b} for a, b in zip(MEANINGS, MESSAGES, strict=True)]
    rows[2] |= change
    with pytest.raises(lexcli.InputError, match=re.escape(problem)):
        lexcli.meaning(save(rows, "l.jsonl"))


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"meanings": MEANINGS[1:]}, "12 messages and 11 meanings"),
        ({"meanings": None}, "both messages and meanings"),
        ({"bins": 3}, "bins: is for real attributes"),
        ({"symbols": "characters"}, "symbols: is for messages that are text"),
        ({"message_column": "m"}, "message_column: is for tables"),
        ({"encoding": "latin-1"}, "encoding: is for reading files"),
        ({"attributes": "size"}, "no attribute 'size'"),
        ({"meaning_type": "one-hot"}, "is not one-hot"),
    ],
)
def test_what_cannot_be_honoured_is_refused(settings, problem):
    with pytest.raises(lexcli.InputError, match=problem):
        lexcli.meaning(**{"messages": MESSAGES, "meanings": MEANINGS} | settings)


def test_several_languages_are_labelled_drawn_and_protected(save, cli):
    first, second = save(table()), save(table(list), "l.jsonl")
    options = ["--attributes", "all", "--label", "one", "--label", "two", "--shuffles", 19]
    shown = cli("meaning", first, second, *options, "--format", "table", "--figure", "f.svg")
    assert "one: " in shown.stdout and "two" in Path("f.svg").read_text()
    rows = csv.DictReader(
        cli("meaning", first, second, *options, "--dictionary").stdout.split("\n")
    )
    assert {row["corpus"] for row in rows} == {"one", "two"}
    assert (
        "is an input"
        in cli("meaning", first, "--attributes=all", "-o", first, "--overwrite").stderr
    )


def test_agents_that_fell_silent_have_a_row(save):
    path = save([{"meaning": meaning, "message": []} for meaning in MEANINGS], "l.jsonl")
    found = lexcli.meaning(path, shuffles=3)
    (row,) = found.rows
    assert (row["mean_length"], row["information"], row["topsim"]) == (0, 0, None)
    assert len(found.dictionary) == 0
