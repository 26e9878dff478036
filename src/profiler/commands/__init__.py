"""One Python call for each command."""
