"""Where a programme's ODK Central is, and what its form is called there."""

import hashlib
import re
from dataclasses import dataclass

from glyscreen.decision.answers import fold
from glyscreen.programme.entries import Entries

FORM_ID = "glyscreen"
_OWN_ID = re.compile("[A-Za-z][A-Za-z0-9_-]{0,55}")
_NAME_CHARACTERS = 36  # Central's ids hold 64


@dataclass(frozen=True)
class Server:
    url: str
    project: int | None
    user: str
    form: str = ""


def read_server(entries: Entries) -> Server | None:
    server = Server(
        entries.text("url").rstrip("/"), entries.count("project"), entries.text("user"), entries.text("form")
    )
    if server.form and not _OWN_ID.fullmatch(server.form):
        raise entries.error("form", "must be up to 56 letters, digits, _ and -, and start with a letter")
    entries.finish()
    return server if server.url else None


def form_id(programme_name: str, server: Server | None) -> str:
    """Servers keep submissions under it, so a name must always give the same id."""
    if server and server.form:
        return server.form
    name = fold(programme_name)
    words = "_".join(re.findall("[a-z0-9]+", name))
    is_whole = name.isascii() and len(words) <= _NAME_CHARACTERS
    digest = "" if is_whole else hashlib.sha256(name.encode()).hexdigest()[:8]
    return "_".join(filter(None, (FORM_ID, words[:_NAME_CHARACTERS], digest)))
