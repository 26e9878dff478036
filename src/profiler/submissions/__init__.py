"""TIRA submissions. From a `submission.toml` to a folder that builds an image, and a rehearsal of its run."""
