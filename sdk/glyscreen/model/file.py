"""The model file: a TFLite graph, then a zip of JSON that describes it. Loading one never runs code from it."""

import hashlib
import io
import json
import math
import os
import struct
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

from glyscreen.decision.coding import Field
from glyscreen.errors import GlyscreenError, ModelError
from glyscreen.files.atomic import write_file
from glyscreen.model.program.graph import Program

FORMAT_VERSION = 1
MAX_BYTES = 8 << 20  # for the file and for each member unzipped; a screening model is under 128 kB
BUNDLED = Path(__file__).parents[1] / "models"
MEMBERS = ("manifest.json", "program.json", "card.json")

ModelSource = str | os.PathLike[str] | None


@dataclass(frozen=True, eq=False)
class Model:
    """`outputs` names the graph's output columns. `settings` lie in `graph` as float32 from `settings_offset` on."""

    name: str
    kind: Literal["screening", "research"]
    fields: tuple[Field, ...]
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    settings: Mapping[str, float]
    settings_offset: int
    graph: bytes
    program_json: bytes
    card: Mapping[str, Any]

    @cached_property
    def program(self) -> Program:
        with _reading(self.name):
            return Program.from_json(json.loads(self.program_json))

    @cached_property
    def version(self) -> str:
        """Differs between any two models that could decide differently."""
        return f"{self.name}-{hashlib.sha256(self.graph).hexdigest()[:8]}"

    def require_screening(self, job: str) -> Self:
        if self.kind != "screening":
            raise ModelError(f"{self.name} is a research model, which gives no action. {job} needs a screening model.")
        return self

    def with_settings(self, **changes: float) -> Self:
        """A copy with other settings, in the graph too. They are rounded to float32, so that all targets agree."""
        if strangers := changes.keys() - self.settings.keys():
            raise GlyscreenError(f"no such setting: {', '.join(sorted(strangers))}")
        if not all(map(math.isfinite, changes.values())):
            raise GlyscreenError(f"settings must be finite numbers: {changes}")
        layout = struct.Struct(f"<{len(self.settings)}f")
        graph = bytearray(self.graph)
        layout.pack_into(graph, self.settings_offset, *{**self.settings, **changes}.values())
        settings = dict(zip(self.settings, layout.unpack_from(graph, self.settings_offset), strict=True))
        return replace(self, settings=settings, graph=bytes(graph))

    def with_card(self, **entries: Any) -> Self:
        return replace(self, card={**self.card, **entries})

    def to_bytes(self) -> bytes:
        manifest = {
            "format": FORMAT_VERSION,
            "graph_bytes": len(self.graph),
            "fields": [asdict(field) for field in self.fields],
            **{name: getattr(self, name) for name in ("name", "kind", "inputs", "outputs", "settings_offset")},
            "settings": dict(self.settings),
        }
        contents = [compact_json(manifest), self.program_json, compact_json(dict(self.card))]
        file = io.BytesIO(self.graph)
        with zipfile.ZipFile(file, "a") as archive:
            for name, content in zip((*MEMBERS, "sha256"), (*contents, _checksum(self.graph, contents)), strict=True):
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # undated, so builds repeat
        return file.getvalue()

    def save(self, path: str | os.PathLike[str]) -> None:
        write_file(path, self.to_bytes())

    @classmethod
    def from_bytes(cls, data: bytes, source: str = "the model") -> Self:
        if data[4:8] != b"TFL3":
            raise ModelError(f"{source} is not a glyscreen model: it is not a TFLite file.")
        if b"manifest.json" not in data:
            raise ModelError(f"{source} has no glyscreen description: it is another program's model, or was cut short.")
        with _reading(source), zipfile.ZipFile(io.BytesIO(data)) as archive:
            manifest = json.loads(_member(archive, "manifest.json"))
            if manifest["format"] > FORMAT_VERSION:
                raise ModelError(
                    f"{source} is in a newer format ({manifest['format']}) than this glyscreen reads "
                    f"({FORMAT_VERSION}). Upgrade glyscreen."
                )
            contents = [_member(archive, name) for name in MEMBERS]
            graph = data[: manifest["graph_bytes"]]
            if _checksum(graph, contents) != _member(archive, "sha256"):
                raise ValueError("wrong checksum")
            return cls(
                name=manifest["name"],
                kind=manifest["kind"],
                fields=tuple(Field(**field | {"choices": tuple(field["choices"])}) for field in manifest["fields"]),
                inputs=tuple(manifest["inputs"]),
                outputs=tuple(manifest["outputs"]),
                settings={name: float(value) for name, value in manifest["settings"].items()},
                settings_offset=manifest["settings_offset"],
                graph=graph,
                program_json=contents[1],
                card=json.loads(contents[2]),
            )


def load_model(source: "ModelSource | Model" = None) -> Model:
    """A model file, a bundled model by name, or with no argument the default one."""
    if isinstance(source, Model):
        return source
    bundled = {path.stem: path for path in sorted(BUNDLED.glob("*.tflite"))}
    name = (BUNDLED / "default.txt").read_text().strip() if source is None else os.fspath(source)
    path = bundled.get(name, Path(name))
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ModelError(f"cannot read model {name}: {error.strerror}. Bundled: {', '.join(bundled)}.") from None
    if len(data) > MAX_BYTES:
        raise ModelError(f"{name} is too large for a glyscreen model (the limit is {MAX_BYTES >> 20} MB).")
    return Model.from_bytes(data, name)


def compact_json(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode()


def _checksum(graph: bytes, contents: list[bytes]) -> bytes:
    return hashlib.sha256(b"".join([graph, *contents])).hexdigest().encode()


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    info = archive.getinfo(name)
    if info.file_size > MAX_BYTES or info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is too large, or packed in an unknown way")
    with archive.open(info) as member:
        return member.read(MAX_BYTES)


@contextmanager
def _reading(source: str) -> Iterator[None]:
    malformed = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RuntimeError, EOFError)
    try:
        yield
    except ModelError:
        raise
    except (*malformed, zipfile.BadZipFile, zlib.error) as error:
        raise ModelError(f"{source} is damaged ({error}). Copy it again from its source.") from None
