"""The screening as an XLSForm, for ODK Collect, KoboCollect and Enketo."""

from collections.abc import Sequence

from glyscreen.languages import Language
from glyscreen.model import Model
from glyscreen_export.xlsform.survey import Form
from glyscreen_export.xlsform.workbook import workbook


def xlsform(model: Model, languages: Sequence[Language]) -> bytes:
    """The .xlsx file. The form opens in the first of `languages`."""
    return workbook(Form(model.require_screening("A survey form")).rows(), model, languages)
