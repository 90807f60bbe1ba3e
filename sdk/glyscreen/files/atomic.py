"""Replace a file in one step, so that a crash or a full disk leaves the old one whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from glyscreen.errors import GlyscreenError

Place = str | os.PathLike[str] | None


@contextmanager
def replacing(path: str | os.PathLike[str], private: bool = False) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` only if the block ends without error.

    A `private` file is its owner's alone. Any other that is replaced keeps its permissions.
    """
    if Path(path).exists() and not Path(path).is_file():  # a pipe or a device is written to, never replaced
        with open(path, "wb") as device:
            yield device
        return
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".glyscreen-{os.urandom(6).hex()}.part")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if private else 0o666)) as file:
            if target.exists() and not private:
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename in (str(draft), draft):
            error.filename = os.fspath(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_file(path: str | os.PathLike[str], content: str | bytes) -> None:
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def is_database(path: str | os.PathLike[str]) -> bool:
    if not Path(path).is_file():  # reading a pipe would use it up
        return False
    with open(path, "rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def refuse_overwriting(output: Place, *inputs: Place) -> None:
    """Stop before writing over a register, or over a file that is being read, be it through a redirection."""
    if output and is_database(output):
        raise GlyscreenError(f"{output} is a register, which this would destroy. Give another name.")
    written = "/dev/stdout" if output is None or str(output) == "-" else output
    for read in ("/dev/stdin" if str(path) == "-" else path for path in inputs if path):
        if os.path.isfile(written) and os.path.isfile(read) and os.path.samefile(written, read):
            raise GlyscreenError(f"{written} is an input, and would be replaced. Name another output.")
