"""The screening as an XLSForm, for ODK Collect, KoboCollect and their forms in a browser."""

from collections.abc import Sequence

from glyscreen.languages import Language
from glyscreen.model import Model
from glyscreen.programme import Programme
from glyscreen_export.xlsform.survey import Form
from glyscreen_export.xlsform.workbook import Workbook


def form_workbook(model: Model, languages: Sequence[Language], programme: Programme) -> Workbook:
    """The form opens in the first of `languages`. If the programme has a server, it keeps people's histories there."""
    return Workbook(Form(model.require_screening("A survey form"), programme), model, languages, programme)


def xlsform(model: Model, languages: Sequence[Language], programme: Programme | None = None) -> bytes:
    """The .xlsx file."""
    return form_workbook(model, languages, programme or Programme()).xlsx()
