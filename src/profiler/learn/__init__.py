"""Building blocks of systems. From examples to features, and from features to scores, as plain arrays."""
