"""Write a form's rows as the sheets of an .xlsx file."""

import hashlib
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import count

import xlsxwriter

from glyscreen.errors import GlyscreenError
from glyscreen.languages import Language
from glyscreen.model import Model
from glyscreen.model.file import compact_json
from glyscreen.programme import Programme
from glyscreen.programme.server import form_id
from glyscreen_export.xlsform.results import version
from glyscreen_export.xlsform.rows import PREFIX, Row, Text, inert, say
from glyscreen_export.xlsform.survey import Form
from glyscreen_export.xlsform.xpath import FALSE, TRUE, ref

CELL_CHARACTERS = 32767  # Excel's limit
Cells = dict[str, str]


class Workbook:
    def __init__(self, form: Form, model: Model, languages: Sequence[Language], programme: Programme) -> None:
        rows = form.rows()
        sheets = {"survey": list(_survey(rows, languages)), "choices": list(_choices(rows, languages))}
        if form.entities:
            sheets["entities"] = [form.entities.sheet()]
        settings = {
            "form_title": ": ".join(filter(None, (languages[0]("form.title"), inert(programme.name)))),
            "form_id": form_id(programme.name, programme.server),
            "default_language": _heading(languages[0]),
            "instance_name": f"concat({ref('participant_code')}, ' ', {ref('seen_action')})",
            "style": "pages",
        }
        # A server takes a changed form only under a new version, and new wording changes it as much as a new model.
        self.version = f"{version(model)}-{hashlib.sha256(compact_json([sheets, settings])).hexdigest()[:6]}"
        sheets["settings"] = [settings | {"version": self.version}]
        sheets["model"] = [{"model": model.version, **{name: f"{it:.7g}" for name, it in model.settings.items()}}]
        self._sheets = sheets

    def xlsx(self) -> bytes:
        return _xlsx(self._sheets)


def _heading(language: Language) -> str:
    """Such as `Kiswahili (sw)`. Colons and brackets have a meaning in a column's heading."""
    return f"{' '.join(re.sub(r'[:(){}$]', ' ', language.name).split())} ({language.code})"


def _translated(texts: Mapping[str, Text | None], languages: Sequence[Language]) -> Cells:
    return {
        f"{column}::{_heading(language)}": text(language) if text else ""
        for column, text in texts.items()
        for language in languages
    }


def _list_name(row: Row) -> str:
    return row.list_name or "_".join(row.choices)


def _survey(rows: Sequence[Row], languages: Sequence[Language]) -> Iterator[Cells]:
    notes = count(1)
    for row in rows:
        name = f"{PREFIX}note_{next(notes)}" if row.type == "note" else row.name
        refusal = row.label if row.type == "note" else say("check.required")
        texts = {
            "label": row.label,
            "hint": row.hint,
            "constraint_message": row.constraint_message,
            "required_message": None if row.required == FALSE else refusal,
        }
        yield {
            "type": f"{row.type} {_list_name(row)}".strip(),
            "name": name,
            **_translated(texts, languages),
            "relevant": "" if row.relevant == TRUE else row.relevant,
            "required": {TRUE: "yes", FALSE: ""}.get(row.required, row.required),
            "constraint": row.constraint,
            "calculation": row.calculation,
            "default": row.default,
            "appearance": row.appearance,
            "choice_filter": row.choice_filter,
            "trigger": row.trigger and ref(row.trigger),
            "save_to": row.save_to,
        }


def _choices(rows: Sequence[Row], languages: Sequence[Language]) -> Iterator[Cells]:
    for list_name, row in {_list_name(row): row for row in rows}.items():
        for value, label in row.choices.items():
            labels = _translated({"label": label}, languages)
            yield {"list_name": list_name, "name": value, **labels, "clinic": row.choice_clinics.get(value, "")}


def _xlsx(sheets: Mapping[str, Sequence[Cells]]) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # so that the same form is the same file
        bold = book.add_format({"bold": True})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(rows[0]) - 1, 28)
            # A form without entities has none of their columns.
            headings = [heading for heading in rows[0] if "::" in heading or any(row[heading] for row in rows)]
            for column, heading in enumerate(headings):
                sheet.write_string(0, column, heading, bold)
                for line, row in enumerate(rows, 1):
                    if len(row[heading]) > CELL_CHARACTERS:
                        raise GlyscreenError(
                            f"the {heading} of {row.get('name', name)} is too long for a spreadsheet cell "
                            f"({CELL_CHARACTERS} characters). Use shorter wording or a smaller network."
                        )
                    if row[heading]:
                        sheet.write_string(line, column, row[heading])  # never as a formula, link or number
    return file.getvalue()
