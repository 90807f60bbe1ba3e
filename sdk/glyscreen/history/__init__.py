"""One person over time: their records, the order of those, and what they still need."""
