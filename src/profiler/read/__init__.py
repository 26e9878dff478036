"""Input. From files or a DataFrame, through records, to the posts table of a `Corpus`."""
