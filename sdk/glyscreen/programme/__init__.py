"""A programme's own settings, kept in one file that every command reads."""

from glyscreen.programme.file import CONTACT_COLUMNS, FILE_NAME, Programme, Village, load_programme

__all__ = ["CONTACT_COLUMNS", "FILE_NAME", "Programme", "Village", "load_programme"]
