"""From files to the posts table: `inputs.Opened` takes a path or a DataFrame, and gives a `Corpus`.

`sources` finds and opens the files. `pan` reads PAN XML. For a dump, `formats/` declares where each layout keeps its
fields, `mapped` takes those from JSON or a table, `tidy` gives them their types, and `merge` (in memory) or
`partitions` (on disk) leaves each post once, with ids.
"""
