"""From predictions to files."""
