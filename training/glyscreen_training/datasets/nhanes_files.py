"""CDC's NHANES files: their names, and fetching them into a cache."""

import http.client
import lzma
import tarfile
import time
import urllib.error
import urllib.request
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath

from platformdirs import user_cache_path
from rich.console import Console
from rich.progress import track

from glyscreen.errors import GlyscreenError
from glyscreen.files.atomic import write_file

CDC_URL = "https://wwwn.cdc.gov/Nchs/Data/Nhanes/Public"
# A cycle is named by its first year. The last one ran from 2017 to March 2020.
CYCLES = (2001, 2003, 2005, 2007, 2009, 2011, 2013, 2015, 2017)

_XPT_HEADER = b"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!"
_XPT_RECORD_BYTES = 80
_RETRY_PAUSES_S = (0.5, 2.0, 8.0)
_TIMEOUT_S = 60


def cache_folder() -> Path:
    return user_cache_path("glyscreen") / "nhanes"


def cycle_files(cycle: int) -> dict[str, str]:
    """Each topic's file in a cycle, as a path below CDC's base address."""
    names = {topic: topic for topic in ("DEMO", "ALQ", "BMX", "BPQ", "BPX", "DIQ", "GHB", "GLU", "MCQ", "PAQ", "SMQ")}
    if cycle <= 2003:
        names |= {"GHB": "L10", "GLU": "L10AM"}
    if cycle <= 2005:
        names["PAQIAF"] = "PAQIAF"
    if 2005 <= cycle <= 2015:
        names["OGTT"] = "OGTT"
    if cycle >= 2005:
        names |= {"BIOPRO": "BIOPRO", "FASTQX": "FASTQX"}
    if cycle >= 2007:
        names["RHQ"] = "RHQ"
    if cycle == 2017:
        return {topic: f"2017/DataFiles/P_{name}.xpt" for topic, name in (names | {"BPX": "BPXO"}).items()}
    letter = "BCDEFGHI"[CYCLES.index(cycle)]
    return {topic: f"{cycle}/DataFiles/{name}_{letter}.xpt" for topic, name in names.items()}


def absent_files(folder: Path, cycles: Iterable[int] = CYCLES) -> list[str]:
    return [name for cycle in cycles for name in cycle_files(cycle).values() if not (folder / name).is_file()]


def fetch(source: str, folder: Path, cycles: Iterable[int] = CYCLES, *, refresh: bool = False) -> None:
    """Copy the files that `folder` lacks from a base URL, a folder laid out like CDC's site, or a tar archive."""
    wanted = (
        [name for cycle in cycles for name in cycle_files(cycle).values()] if refresh else absent_files(folder, cycles)
    )
    console = Console(stderr=True)
    arriving = _contents(source, wanted)
    for name, content in track(arriving, "Fetching", len(wanted), console=console, disable=not console.is_terminal):
        # CDC answers a wrong address with a web page and status 200.
        if not content.startswith(_XPT_HEADER) or len(content) % _XPT_RECORD_BYTES:
            raise GlyscreenError(f"{name} from {source} is not a whole SAS transport (XPT) file. Check the source.")
        write_file(folder / name, content)


def _contents(source: str, names: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    if source.lower().startswith(("http://", "https://")):
        return ((name, _download(f"{source.rstrip('/')}/{name}")) for name in names)
    if Path(source).is_dir():
        return ((name, Path(source, name).read_bytes()) for name in names)
    if Path(source).is_file():
        return _unpack(source, names)
    raise GlyscreenError(f"{source} is not a folder, a tar archive or an http(s) address.")


def _unpack(archive: str, names: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    pending = set(names)
    try:
        with tarfile.open(archive) as tar:
            while pending and (member := tar.next()):
                name = "/".join(PurePosixPath(member.name).parts[-3:])
                if name in pending and member.isfile() and (file := tar.extractfile(member)):
                    pending.remove(name)
                    yield name, file.read()
    except (tarfile.TarError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise GlyscreenError(f"{archive} is not a whole tar archive. Copy it again.") from error
    if pending:
        raise GlyscreenError(f"{archive} lacks {min(pending)}. It must hold CDC's files as YEAR/DataFiles/NAME.xpt.")


def _download(url: str) -> bytes:
    pauses = list(_RETRY_PAUSES_S)
    while True:
        try:
            with urllib.request.urlopen(url, timeout=_TIMEOUT_S) as response:
                return bytes(response.read())
        except (OSError, ValueError, http.client.HTTPException) as error:
            refused = isinstance(error, urllib.error.HTTPError) and error.code < 500 and error.code not in (408, 429)
            if refused or isinstance(error, ValueError | http.client.InvalidURL) or not pauses:
                raise GlyscreenError(
                    f"could not download {url}: {error}. Check the address and the connection, then run again: "
                    "finished files are kept."
                ) from error
            time.sleep(pauses.pop(0))
