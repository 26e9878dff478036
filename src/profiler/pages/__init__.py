"""One offline HTML page of findings."""
