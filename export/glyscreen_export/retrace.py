"""Put this release's checks, features and rules around a model's existing weights, settings and card."""

import numpy as np

from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.screening import NETWORKS, feature_names
from glyscreen.errors import ModelError
from glyscreen.model import Model, load_model
from glyscreen.model.file import BUNDLED
from glyscreen.screener import Screener
from glyscreen_export.build import build_screening_model
from glyscreen_export.probes import random_answers

PROBES = 5000


def retrace(model: Model) -> Model:
    """A network or setting that the model lacks comes from the bundled one of its architecture."""
    bundled = _bundled_like(model)
    networks = {name: model.program.networks.get(name) or bundled.program.networks[name] for name in NETWORKS}
    if gone := {feature for network in networks.values() for feature in network.features} - feature_names():
        raise ModelError(
            f"{model.name} reads {', '.join(sorted(gone))}, which this release does not compute. "
            "Keep using the file as it is, or adapt a bundled model."
        )
    card = dict(model.card)
    for name in borrowed_networks(model):
        card[name] = bundled.card[name]
        card["trained_on"] = {**card.get("trained_on", {}), name: bundled.card["trained_on"][name]}
    return build_screening_model(model.name, networks, {**bundled.settings, **model.settings}, card, {})


def borrowed_networks(model: Model) -> list[str]:
    return [name for name in NETWORKS if name not in model.program.networks]


def bundled_names() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.tflite"))


def _bundled_like(model: Model) -> Model:
    architecture = model.card.get("architecture")
    return load_model(architecture if architecture in bundled_names() else None)


def actions_changed(old: Model, new: Model) -> int:
    """Among `PROBES` made-up people, who answer only what both models ask."""
    answers = random_answers(new, PROBES)
    answers[:, [name not in old.inputs for name in new.inputs]] = UNKNOWN
    column = dict(zip(new.inputs, answers.T, strict=True))
    as_before = np.stack([column.get(name, np.full(PROBES, UNKNOWN)) for name in old.inputs], axis=1)
    return int((Screener(old).run(as_before)["action"] != Screener(new).run(answers)["action"]).sum())
