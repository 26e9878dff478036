"""The paper's method for values (section 4.1.1): count lexicon hits."""

import numpy as np
import pandas as pd

from profiler import Array, Documents, Examples, Lexicon, Portable, label_sets, scored
from profiler_values import SYSTEMS
from profiler_values.dictionary import LANGUAGES, value_words

NO_HIT = "no word of the lexicon"
TIED = "a tie between value systems"


class HitCounter(Portable, version=1, fields="own lexicons spelling"):
    """The system with the most hits. The dictionary is that of each text's language, or else English."""

    spelling = 0

    def __init__(self, lexicon: str = "") -> None:
        self.own, self.spelling = bool(lexicon), 1
        self.lexicons = {lang: Lexicon(value_words(lexicon, lang)) for lang in (["en"] if lexicon else LANGUAGES)}

    def hits(self, documents: Documents, langs: pd.Series) -> Array:
        """Each document's hits for each system, and NaN where no dictionary has its language."""
        langs = langs.where(langs.notna() & (not self.own), "en")
        hits = np.full((len(documents), len(SYSTEMS)), np.nan)
        for lang in self.lexicons.keys() & set(langs.unique()):
            rows = np.flatnonzero(langs == lang)
            spoken = documents.take(rows).normalised(self.spelling)
            hits[rows] = spoken.total(self.lexicons[lang].count(spoken, longest=True))
        return hits

    def predict(self, examples: Examples) -> pd.DataFrame:
        """Scores are shares of the hits. A tie has no dominant system, and `tied` names those that are level."""
        hits = self.hits(examples.documents.own(), examples.table["lang"])
        totals, level = hits.sum(axis=1), hits == hits.max(axis=1, keepdims=True)
        table = pd.DataFrame(scored("value_system", SYSTEMS, hits / totals[:, None].clip(1)))
        tied = (level.sum(axis=1) > 1) & (totals > 0)
        foreign = f"not in the dictionary's languages ({', '.join(LANGUAGES)})"
        table["reason"] = np.select([np.isnan(totals), totals == 0, tied], [foreign, NO_HIT, TIED], np.array(None))
        table["withheld"] = np.where(tied, "", np.array(None))  # No target's scores: they show the tie.
        table.loc[tied, "value_system"] = None
        return table.assign(tied=pd.Series(label_sets(level, SYSTEMS)).where(tied), hits=totals)
