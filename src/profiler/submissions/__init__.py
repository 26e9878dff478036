"""Build a TIRA submission, and rehearse its run."""
