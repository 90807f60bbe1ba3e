"""The model file, the engines that run it, and what its outputs mean."""

from glyscreen.model.file import Model, ModelSource, load_model

__all__ = ["Model", "ModelSource", "load_model"]
