"""Text. From strings to tokens, hashed n-grams and matches of lexicons, in compiled loops."""
