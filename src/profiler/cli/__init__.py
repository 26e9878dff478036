"""The command line. It takes arguments, makes one call of the Python API, and gives text."""
