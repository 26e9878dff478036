"""The command line: it parses arguments, makes one call and prints."""
