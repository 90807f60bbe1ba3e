"""Offline diabetes screening.

>>> result = Screener().screen(age=52, sex="female", height_cm=158, weight_kg=81)
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from glyscreen.errors import GlyscreenError, ModelError
    from glyscreen.history.needs import Need
    from glyscreen.history.person import History
    from glyscreen.result import Action, Band, Result
    from glyscreen.screener import Screener

__all__ = ["Action", "Band", "GlyscreenError", "History", "ModelError", "Need", "Result", "Screener"]

_MODULES = {
    "Screener": "screener",
    "GlyscreenError": "errors",
    "ModelError": "errors",
    "History": "history.person",
    "Need": "history.needs",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that commands which screen nobody do not wait for NumPy."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES.get(name, 'result')}"), name)
