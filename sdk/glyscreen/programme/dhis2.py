"""Which of a programme's counts goes to which DHIS2 data element."""

from dataclasses import dataclass

from glyscreen.programme.entries import Entries


@dataclass(frozen=True)
class Dhis2Map:
    data_set: str = ""


def read_dhis2(entries: Entries) -> Dhis2Map:
    found = Dhis2Map(entries.text("data_set"))
    entries.finish()
    return found
