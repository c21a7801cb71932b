"""Markdown and LaTeX tables."""

from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from lexcli import Table


@given(st.text("a_1 *`[]()<>|\\&#;~!", min_size=1).map(str.strip).filter(bool))
def test_a_markdown_parser_reads_any_cell_back_as_plain_text(cell):
    source = Table({"name": [cell], "n": [1]}).text("markdown")
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(source)
    _, _, parsed, number = (token.children for token in tokens if token.type == "inline")
    assert {token.type for token in parsed} == {"text"}
    assert "".join(token.content for token in parsed) == cell
    assert number[0].content == "1"


def test_latex_escapes_text_and_sets_numbers_as_mathematics():
    table = Table({"my_name": [r"\input{x} 5% & --", "[a]"], "p": [-1.23456e-7, None]})
    assert [" ".join(line.split()) for line in table.text("latex").splitlines()] == [
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"my\_name & p \\",
        r"\midrule",
        r"\textbackslash{}input\{x\} 5\% \& -{}- & $-1.235\times10^{-7}$ \\",
        r"{[}a{]} & -- \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_a_files_extension_chooses_the_format(cli):
    cli("filex", "--runs", 3, "--summary", "-o", "means.tex")
    assert Path("means.tex").read_text().startswith(r"\begin{tabular}")
    assert cli("lexicon", "--format", "markdown").stdout.startswith("| corpus")


def test_latex_spells_what_pdflatex_would_stop_at_or_join():
    text = Table({"name": ["α≤λΩ₂", "a,,b''"]}).text("latex")
    assert r"$\alpha$$\leq$$\lambda$$\Omega$$_2$" in text and "a,{},b'{}'" in text
