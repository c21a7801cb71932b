import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import lexcli
from lexcli.charts.model import Heatmap, Intervals, Means, Panels
from lexcli.measures.significance import holm

FIGURES = ["measure", "n", "dropped", "mean", "sd", "mean_low", "mean_high"]


def frame_of(result):
    assert result.exit_code == 0, result.stderr
    return pd.read_csv(io.StringIO(result.stdout))


def study(models=("base", "wide", "deep"), rates=(0.001, 0.01), seeds=6):
    """Another program's results, with unequal spreads and one crashed run."""
    generator = np.random.default_rng(0)
    runs = pd.DataFrame(
        {"model": model, "lr": lr, "seed": seed, "loss": generator.normal(place, 1 + place)}
        for place, model in enumerate(models)
        for lr in rates
        for seed in range(seeds)
    )
    runs.loc[3, "loss"] = np.nan
    return runs


def test_means_and_intervals_are_scipys():
    runs = study()
    rows = lexcli.report(runs).rows
    assert list(rows.columns) == ["model", "lr", *FIGURES] and len(rows) == 6
    for row in rows:
        values = runs.query("model == @row['model'] and lr == @row['lr']").loss
        interval = stats.ttest_1samp(values, 0, nan_policy="omit").confidence_interval()
        expected = values.count(), values.isna().sum(), values.mean(), values.std(), *interval
        assert [row[name] for name in FIGURES[1:]] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("against", "column", "level"), [("base", "model", "base"), ("lr=1e-2", "lr", 0.01)]
)
def test_differences_are_scipys_welch_tests_with_holms_correction(against, column, level):
    runs = study().dropna()
    rows = pd.DataFrame(lexcli.report(runs, against=against).rows)
    assert rows[rows[column] == level].difference.isna().all()
    compared, groups = rows[rows[column] != level], runs.groupby(["model", "lr"]).loss
    for row in compared.to_dict("records"):
        base = row | {column: level}
        ours, theirs = (groups.get_group((each["model"], each["lr"])) for each in (row, base))
        test = stats.ttest_ind(ours, theirs, equal_var=False)
        found = [row[f"difference{end}"] for end in ("", "_low", "_high")]
        assert found == pytest.approx([ours.mean() - theirs.mean(), *test.confidence_interval()])
        assert row["p_value_uncorrected"] == pytest.approx(test.pvalue)
    assert compared.p_value.min() == pytest.approx(
        len(compared) * compared.p_value_uncorrected.min()
    )


def test_holms_correction_by_hand():
    corrected = holm(np.array([0.04, np.nan, 0.01, 0.03, 0.6]))
    assert corrected == pytest.approx([0.09, np.nan, 0.04, 0.09, 0.6], nan_ok=True)


def test_equal_conditions_differ_no_more_often_than_stated():
    generator, families = np.random.default_rng(1), 400
    runs = {
        f"y{n}": generator.normal(size=40) * np.repeat([1, 1, 2, 3, 4], 8) for n in range(families)
    }
    found = lexcli.report(runs | {"arm": np.repeat(list("abcde"), 8)}, x="arm", y=runs, against="a")
    alarms = (pd.DataFrame(found.rows).groupby("measure").p_value.min() < 0.05).sum()
    assert alarms > 0 and stats.binomtest(alarms, families, 0.05, "greater").pvalue > 0.01


def test_an_interval_for_a_rate_stays_within_0_and_1():
    values = [1, 1, 0.6]
    runs = {"val_acc": values, "topsim": values, "won": [True, True, False]}
    highs = {row["measure"]: row["mean_high"] for row in lexcli.report(runs, y=runs).rows}
    assert highs == {"val_acc": 1, "topsim": pytest.approx(1.44, abs=0.01), "won": 1}
    assert lexcli.report(runs, y="topsim", by="none", rate="topsim").rows[0]["mean_high"] == 1


def test_only_empty_cells_are_dropped(cli):
    text = "game,size,success_rate,entropy\nnav,8,0.5,1\nnav,8,0.5,1\nnav,8,1,\nnav,,1,2\n"
    rows = frame_of(cli("report", "-", "--x", "size", "--y", "entropy", stdin=text))
    assert rows[["n", "dropped", "mean"]].to_numpy().tolist() == [[2, 1, 1], [1, 0, 2]]


@pytest.mark.parametrize(("betas", "sizes"), [("1,10", "8,16,32"), ("1,10,100,1000", "8,16,32")])
def test_a_sweep_draws_what_its_report_does_whichever_setting_is_longer(betas, sizes):
    runs = lexcli.sweep(beta=betas, size=sizes, iterations=20, runs=3, seed=1)
    found = lexcli.report(runs)
    assert found.layout.grouping == ["beta", "size"]
    (own,), (reported,) = runs.view().charts, found.view().charts
    assert repr(own) == repr(reported)
    assert own.x.log and [name for _, name in own.x.ticks] == ["8", "16", "32"]
    assert {type(layer) for layer in own.layers} == {Means}


def test_repeats_are_reported_as_their_own_summary_is(cli):
    sweep = ["filex", "--runs", 9, "--seed", 1, "--exact"]
    assert cli("report", "-", stdin=cli(*sweep).stdout).stdout == cli(*sweep, "--summary").stdout


@pytest.mark.parametrize("detail", ["trace", "lexicon"])
def test_a_run_counts_once_however_many_rows_it_has(detail):
    grid = {"beta": "1,10", "iterations": 20, "runs": 4, "seed": 1}
    plain, detailed = lexcli.sweep(**grid), lexcli.sweep(**grid, **{detail: True})
    expected = pd.DataFrame(lexcli.report(plain).rows)
    pd.testing.assert_frame_equal(pd.DataFrame(lexcli.report(detailed, x="beta").rows), expected)
    assert lexcli.report(plain, plain).rows == lexcli.report(plain).rows


def test_a_trace_gives_the_mean_curve():
    runs = lexcli.sweep(beta="1,10", iterations=20, runs=4, seed=1, trace=True)
    expected = pd.DataFrame(runs).groupby(["beta", "iteration"]).entropy.mean()
    found = lexcli.report(runs)
    assert found.rows.columns["mean"] == pytest.approx(expected.tolist())
    assert repr(found.view().charts[0]) == repr(runs.view().charts[1])


def test_columns_added_to_our_rows_are_conditions_and_measures():
    runs = pd.DataFrame(lexcli.sweep(iterations=20, runs=4, seed=1))
    rows = lexcli.report(runs.assign(arm=list("aabb"), doubled=2 * runs.entropy)).rows
    assert [(row["arm"], row["measure"], row["n"]) for row in rows] == [
        (arm, measure, 2) for arm in "ab" for measure in ("entropy", "doubled")
    ]


def test_names_get_points_two_settings_a_heat_map_and_a_third_panels():
    runs = study()
    (named,) = lexcli.report(runs, x="model").view().charts
    assert [type(layer) for layer in named.layers] == [Intervals] * 2
    assert [name for _, name in named.x.ticks] == ["base", "wide", "deep"]
    (heat,) = lexcli.report(runs, heatmap=True).view().charts
    assert isinstance(heat, Heatmap)
    assert heat.values == pytest.approx(runs.pivot_table("loss", "model", "lr", sort=False).values)
    (panels,) = lexcli.report(runs, x="lr", by="seed,model").view().charts
    assert isinstance(panels, Panels) and len(panels.charts) == 6


def test_names_that_look_like_numbers_stay_names(cli):
    text = 'net,dropout,loss\n"64,64",none,0.5\n"64,640",0.1,1.5\n'
    rows = cli("report", "-", "--x", "net", "--by", "dropout", stdin=text).stdout.splitlines()
    assert [row.split(",loss")[0] for row in rows[1:]] == ['none,"64,64"', '0.1,"64,640"']


def test_files_are_conditions_and_labels_name_them(cli):
    for model, runs in study().groupby("model"):
        runs.drop(columns="model").to_csv(f"{model}.csv")
    files = ["base.csv", "wide.csv", "deep.csv"]
    assert frame_of(cli("report", *files)).file.unique().tolist() == ["base", "wide", "deep"]
    labels = ["--label", "old", "--label", "new, big", "--label", "new, big"]
    rows = frame_of(cli("report", *files, *labels, "--against", "old", "--figure", "a.svg"))
    assert rows.n.tolist() == [5, 6, 12, 12] and "new, big" in Path("a.svg").read_text()
    assert frame_of(cli("report", *files, "--by", "none")).n.tolist() == [17, 18]


def test_pooling_is_never_silent(cli):
    result = cli("report", "-", "--x", "lr", "--by", "seed", stdin=study().to_csv(index=False))
    assert "pools the values of model" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--y gain", "--y: there is no column 'gain'. The columns of"),
        ("--y model", "--y: model holds names"),
        ("--x lr --by lr", "named twice"),
        ("--against huge", "model has base, wide, deep; lr has 0.001, 0.01"),
        ("--by none --heatmap --format table", "needs two settings"),
        ("--heatmap", "needs a plot"),
        ("--rate loss", "outside 0 to 1"),
        ("--label a --label b", "once for each file"),
        ("-o runs.csv --overwrite", "is an input"),
    ],
)
def test_refusals(cli, arguments, message):
    study().to_csv("runs.csv", index=False)
    result = cli("report", "runs.csv", *arguments.split())
    assert result.exit_code == 2 and message in result.stderr


def test_a_known_setting_with_more_seeds_at_one_value_is_a_condition():
    runs = study(rates=(0.1, 0.2, 0.3), seeds=12).query("lr == 0.1 or seed < 2")
    assert lexcli.report(runs).layout.grouping == ["model", "lr"]


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("depth", [1, 1, 1, 1, 2, 3]),
        ("dropout", [0.11, 0.52, 0.23, 0.34, 0.05, 0.46]),
        ("error_rate", [0, 0, 0, 0.1, 0.1, 0.1]),
        ("entropy_bonus", [0.11, 0.52, 0.23, 0.34, 0.05, 0.46]),
        ("state", ["finished"] * 5 + ["crashed"]),
        ("noise", [None] * 4 + [0.1] * 2),
        ("run", [1, 1, 1, 2, 2, 2]),
        ("_step", [999, 412, 999, 999, 300, 999]),
    ],
)
def test_what_may_be_a_condition_is_pooled_only_on_request(cli, column, values):
    again = [value / 2 for value in values] if len(set(values)) == 6 else values
    runs = pd.DataFrame({"model": [*"aaaaaabbbbbb"], column: values + again, "loss": range(12)})
    runs.to_csv("runs.csv", index=False)
    refusal = cli("report", "runs.csv", "--y", "loss").stderr
    assert f"differ in {column}." in refusal and "--by model pools" in refusal
    assert frame_of(cli("report", "runs.csv", "--y", "loss", "--by", "model")).n.tolist() == [6, 6]


def test_a_number_added_to_our_rows_may_be_a_condition():
    runs = pd.DataFrame(lexcli.sweep(iterations=20, runs=4, seed=1)).assign(version=[1, 1, 2, 2])
    with pytest.raises(lexcli.InputError, match="differ in version"):
        lexcli.report(runs)
    assert lexcli.report(runs, by="version").rows.columns["n"] == [2, 2]


def test_wandbs_step_is_time_in_a_history():
    history = pd.DataFrame({"_step": [*range(20)] * 2, "_runtime": range(40), "loss": range(40)})
    assert lexcli.report(history).rows.columns["n"] == [2] * 20


def test_wandbs_list_of_runs_is_read_unasked_but_for_a_crash():
    runs = study().assign(Created="2026-01-01", State="finished", epoch=50)
    runs = runs.assign(Name=[f"misty-{n}" for n in range(len(runs))], Runtime=runs.index % 7)
    assert lexcli.report(runs).rows == lexcli.report(study()).rows
    runs.loc[3, ["State", "epoch"]] = "crashed", 12
    with pytest.raises(lexcli.InputError, match=r"differ in state, epoch\..*'model,lr'"):
        lexcli.report(runs)


def test_files_for_each_seed_are_pooled_where_there_is_no_time():
    seeds = [{"mode": ["train", "test"], "loss": [seed, 2 * seed]} for seed in (1, 2, 3)]
    assert lexcli.report(*seeds, by="mode").rows.columns["mean"] == [2, 4]
    assert lexcli.report(*({"loss": [seed]} for seed in (1, 2, 3)), by="none").rows[0]["n"] == 3


def test_eggs_measures_are_known():
    runs = study().eval("pos_dis = loss / 9").eval("length = loss + 2")
    assert lexcli.report(runs).layout.grouping == ["model", "lr"]


def test_a_verdict_is_no_condition():
    rows = {"corpus": [*"abc"], "topsim": [0.1, 0.2, 0.6], "verdict": ["No.", "No.", "Yes."]}
    (row,) = lexcli.report(rows, by="none").rows
    assert (row["n"], row["mean"]) == (3, pytest.approx(0.3))


def test_true_and_false_are_a_measure():
    (row,) = lexcli.report({"success": [True, True, True, False]}).rows
    assert (row["mean"], row["mean_high"]) == (0.75, 1)


def test_an_accent_saved_in_two_ways_is_one_level():
    (row,) = lexcli.report({"model": ["\u00e9", "e\u0301"], "loss": [1, 3]}, x="model").rows
    assert row["mean"] == 2


def test_rows_show_in_a_notebook_as_text():
    shown = lexcli.report(study(models=("<b>", "wide"))).rows._repr_html_()
    assert "<td>&lt;b&gt;</td><td>0.001</td><td>loss</td><td>5</td>" in shown


def test_a_figure_or_a_file_past_its_limit_is_refused_by_name(cli):
    pd.DataFrame({"x": 1, "g": range(1001), "y": 0.5}).to_csv("many.csv", index=False)
    refused = cli("report", "many.csv", "--x", "x", "--by", "g", "--y", "y", "--figure", "a.png")
    assert "1,000 series" in refused.stderr
    with Path("huge.csv").open("wb") as file:
        file.truncate(2 * 10**9 + 1)
    assert "past the limit of 2 GB" in cli("report", "huge.csv").stderr
