"""Round a network's weights to int8. Rounding never flips a sign, so monotone networks stay monotone."""

import numpy as np

from glyscreen.model.program.network import Layer, Network

INT8_LIMIT = 127


def quantise(network: Network) -> Network:
    """One scale for each unit, and float32 biases. A network that is already quantised comes back as it is."""
    return Network(network.features, tuple(map(_quantise_layer, network.layers)))


def _quantise_layer(layer: Layer) -> Layer:
    if layer.scales is not None:
        return layer
    largest = np.abs(layer.weights).max(axis=1)
    scales = (np.where(largest > 1e-20, largest, 1) / INT8_LIMIT).astype(np.float32).astype(np.float64)
    weights = np.rint(layer.weights / scales[:, None]).astype(np.int8)
    return Layer(weights, layer.bias.astype(np.float32).astype(np.float64), layer.activation, scales)
