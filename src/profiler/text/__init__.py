"""From text to tokens and hashed n-grams, in compiled loops."""
