"""Work on disk, for dumps that are larger than memory."""
