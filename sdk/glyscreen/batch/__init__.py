"""Screen a file, and write each row followed by its result."""

from glyscreen.batch.screening import draft_for_file, screen_file

__all__ = ["draft_for_file", "screen_file"]
