"""Cells to records: what the columns of a survey's file mean."""
