"""Where a programme's ODK Central is."""

from dataclasses import dataclass

from glyscreen.programme.entries import Entries


@dataclass(frozen=True)
class Server:
    url: str
    project: int | None
    user: str


def read_server(entries: Entries) -> Server | None:
    server = Server(entries.text("url").rstrip("/"), entries.count("project"), entries.text("user"))
    entries.finish()
    return server if server.url else None
