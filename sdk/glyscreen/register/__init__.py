"""Stored screenings: one SQLite file of records, under participant codes and without names."""
