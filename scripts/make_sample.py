"""Rebuild the sample corpus: python scripts/make_sample.py FOLDER

FOLDER holds the addresses of 1997 to 2006 from NLTK's state_union corpus, and no others.
"""

import sys
from pathlib import Path

from lexcli.corpus import sample
from lexcli.corpus.reading import read_corpora
from lexcli.corpus.settings import CorpusSettings

if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    (corpus,) = read_corpora([sys.argv[1]], CorpusSettings(symbols="penn"))
    target = Path(sample.__file__).with_name(sample.SAMPLE_FILE)
    target.write_bytes(sample.format_sample(corpus))
    print(f"Wrote {len(corpus.series):,} symbols from {len(corpus.file_starts)} files to {target}")
