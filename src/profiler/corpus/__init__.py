"""The data. From the posts table to authors, examples, their truth and what was known before each post."""
