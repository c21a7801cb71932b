"""The columns of each table, so that a request for another is refused before the search."""

from lexcli.analyses.pareto.settings import FrontSettings
from lexcli.core.settings import parameters
from lexcli.corpus.settings import CorpusSettings

_DECLARED = [*parameters(CorpusSettings), *parameters(FrontSettings), "seed"]
SETTINGS = [name for name in _DECLARED if name != "method"]  # Each row names its own.
ROW_COLUMNS = [
    *["corpus", "method", "classes", "energy", "entropy", "pareto", "beta_low", "beta_high"],
    *["information", "picked", *SETTINGS, "partition"],
]
SUMMARY_COLUMNS = [
    *["corpus", "alphabet", "pairs", "information", "information_shuffled", "p_order"],
    *["quality_dendrogram", "bend_dendrogram", "quality_search", "bend_search"],
    *["bend_tested", "bend_shuffled", "bend_markov", "p_straight_shuffled", "p_straight_markov"],
    *["partition_distance", "picked_classes", "picked_information"],
    *SETTINGS,
    *("transitions", "verdict"),
]
