"""A model whose behaviour the tests know, whichever models are bundled."""

from itertools import pairwise

import numpy as np

from glyscreen.decision.features import features
from glyscreen.decision.fields import FIELD, FIELDS
from glyscreen.decision.person import Person
from glyscreen.decision.screening import NETWORKS, NEUTRAL_SETTINGS, screening_program
from glyscreen.model.program.network import Layer, Network
from glyscreen.model.program.trace import Tracer
from glyscreen_export.build import assemble
from glyscreen_export.quantise import quantise

WITH_GLUCOSE = tuple(features(Person(Tracer(FIELD).inputs)))
BEFORE_GLUCOSE = tuple(name for name in WITH_GLUCOSE if "glucose" not in name or name in FIELD)


def _network(random, names, widths, activation):
    layers = []
    for inputs, units in pairwise((len(names), *widths, 1)):
        weights = random.normal(0, 1 / np.sqrt(inputs), (units, inputs))
        bias, kind = (random.normal(0, 0.3, units), activation) if units > 1 else (np.array([-3.0]), "linear")
        layers.append(Layer(weights, bias, kind))
    return quantise(Network(names, tuple(layers)))


def made_up_model(**settings):
    """About 2,500 random weights on every feature. Unless `settings` say so, no risk reaches a threshold."""
    random = np.random.default_rng(0)
    networks = {
        "risk": _network(random, BEFORE_GLUCOSE, (32, 24, 12), "relu"),
        "missed_risk": _network(random, WITH_GLUCOSE, (20, 10), "relu"),
        "future_risk": _network(random, WITH_GLUCOSE, (24,), "sigmoid"),
    }
    networks |= {name: _network(random, WITH_GLUCOSE, (8,), "sigmoid") for name in NETWORKS if name not in networks}
    thresholds = {name.replace("risk", "threshold"): 0.999 for name in NETWORKS}
    program = screening_program(networks)
    return assemble("made-up", "screening", FIELDS, program, NEUTRAL_SETTINGS | thresholds | settings, {})
