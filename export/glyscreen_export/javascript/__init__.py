"""The decision as an ES module with no dependencies, and its TypeScript types."""

from collections.abc import Sequence
from pathlib import Path

from glyscreen.files.atomic import write_file
from glyscreen.languages import Language
from glyscreen.model import Model
from glyscreen_export.javascript.bundle import bundle, read_modules
from glyscreen_export.javascript.declarations import declarations
from glyscreen_export.javascript.generate import catalogues_module, model_module, program_module

SOURCE = Path(__file__).with_name("source")
TYPES_SUFFIX = {".mjs": ".d.mts", ".js": ".d.ts"}


def decision_modules(model: Model) -> dict[str, str]:
    """The decision's modules by file name. They also need a catalogues.js."""
    return read_modules(SOURCE) | {"model.js": model_module(model), "program.js": program_module(model)}


def export_js(model: Model, languages: Sequence[Language], path: Path) -> Path:
    """Write the module, and beside it the types, whose path is returned."""
    model.require_screening("A JavaScript export")
    types = path.with_suffix(TYPES_SUFFIX[path.suffix])
    write_file(path, bundle(decision_modules(model) | {"catalogues.js": catalogues_module(languages)}, "index.js"))
    write_file(types, declarations(model, languages))
    return types
