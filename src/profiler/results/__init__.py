"""Saved results, and the leaderboard that ranks them."""
