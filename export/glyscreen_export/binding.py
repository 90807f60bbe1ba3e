"""What the Java, C and Android templates are told of a model: its fields, codes, texts and printed program."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import jinja2
import numpy as np

from glyscreen.decision.coding import UNKNOWN, UNREADABLE
from glyscreen.errors import ModelError
from glyscreen.languages import Language
from glyscreen.model import Model
from glyscreen.result import RISKS, Action, Band
from glyscreen_export.printer import number

# The outputs `<group>.<code>`, with the name of each group in a result.
RESULT_LISTS = {"reason": "reasons", "problem": "problems", "first": "first_steps", "advice": "advice"}
# Texts that an app needs around the codes of a result.
SCREEN_TEXTS = (
    *("disclaimer", "machine_translated", "no_reason"),
    *(f"heading.{name}" for name in ("first", "why", "problems", "advice", "risk")),
    *(f"choice.{name}" for name in ("yes", "no", "unknown", "female", "male")),
)


class Binding:
    """`codes` has each group's codes under its prefix in the catalogues, and `keys` every text that an app needs."""

    def __init__(self, model: Model, languages: Sequence[Language]) -> None:
        self.model = model.require_screening("Exporting")
        self.program = model.program.only(model.outputs)
        self.languages = languages
        self.codes = {
            "action": [action.value for action in Action],
            "band": [band.value for band in Band],
            **{group: self._codes(group) for group in ("reason", "first", "advice")},
            "question": [field.name for field in model.fields],
        }
        self.keys = [f"{group}.{code}" for group, codes in self.codes.items() for code in codes]
        hints = (f"hint.{field.name}" for field in model.fields)
        self.other_keys = [*SCREEN_TEXTS, *(key for key in hints if key in languages[0].texts)]
        self.keys += self.other_keys
        self._check_names()

    def _codes(self, group: str) -> list[str]:
        return [name.removeprefix(f"{group}.") for name in self.program.outputs_under(group)]

    def _check_names(self) -> None:
        """These become identifiers and comments, where nothing can be escaped."""
        model = self.model
        if missing := [key for key in self.keys if key not in self.languages[0].texts]:
            raise ModelError(f"{model.name} needs a text that this glyscreen lacks ({missing[0]}). Upgrade glyscreen.")
        names = [*model.outputs, *model.settings, *self.program.networks, *self.program.inputs]
        names += [choice for field in model.fields for choice in field.choices]
        odd = [name for name in names if not re.fullmatch(r"[a-z]\w*(\.\w+)?", name, re.ASCII)]
        odd += [field.unit for field in model.fields if not re.fullmatch(r"[\w/%]*", field.unit, re.ASCII)]
        if odd:
            raise ModelError(f"{model.name} has a name that source code cannot hold: {odd[0]!r}.")

    def render(self, template: str, quote: Callable[[str], str], **values: Any) -> str:
        """Fill a template. Free text goes through its `quote` filter, which makes a literal of that language."""
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader("glyscreen_export", "."),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        environment.filters |= {"quote": quote, "number": number, "float32": _float32, "camel": _camel, "name": _name}
        risks = [name for name in RISKS if name in self.model.outputs]
        constants = {"UNKNOWN": UNKNOWN, "UNREADABLE": UNREADABLE, "RISKS": risks, "RESULT_LISTS": RESULT_LISTS}
        return environment.get_template(template).render(**vars(self), **constants, **values)


def _float32(value: float) -> str:
    return f"{np.format_float_positional(np.float32(value), trim='0')}f"


def _camel(name: str) -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), name)


def _name(key: str) -> str:
    """A catalogue key or a language code as part of an identifier."""
    return re.sub("[.-]", "_", key.lower())
