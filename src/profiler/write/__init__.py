"""Output. From tables, predictions and findings to CSV, JSON Lines, Parquet, PAN XML and HTML pages."""
