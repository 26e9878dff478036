"""Models. From a system and labelled examples to a fitted `Model`, and between that and its file."""
