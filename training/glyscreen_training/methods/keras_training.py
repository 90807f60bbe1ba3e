"""Trains many Keras networks of one layout on one traced graph.

`Model.fit` traces a new graph for each model and returns to Python for each batch, which is nearly all of
the time that a small network takes.
"""

import os
import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from glyscreen_training.methods.base import Array

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")  # slower on small matrices, and it announces itself

import keras
import tensorflow as tf

_ADADELTA_DECAY = 0.9  # the DLPD paper's gamma


@dataclass(frozen=True)
class LayerPlan:
    inputs: int
    hidden_units: tuple[int, ...]
    activation: str
    outputs: int
    batch_normalisation: bool = False
    dropout: float = 0.0

    def build(self) -> Any:
        layers = [keras.Input((self.inputs,))]
        for units in self.hidden_units:
            if self.batch_normalisation:
                # The default momentum of 0.99 needs more steps than a small table gives.
                normalisation = keras.layers.BatchNormalization(momentum=0.9)
                layers += [keras.layers.Dense(units), normalisation, keras.layers.Activation(self.activation)]
            else:
                layers.append(keras.layers.Dense(units, self.activation))
            if self.dropout:
                layers.append(keras.layers.Dropout(self.dropout))
        layers.append(keras.layers.Dense(self.outputs, "sigmoid" if self.outputs == 1 else "softmax"))
        return keras.Sequential(layers)


class Trainer:
    """A model and its optimiser, which one fit after another borrows while holding `lock`."""

    def __init__(self, layout: LayerPlan, optimizer: str) -> None:
        if optimizer not in ("adam", "adadelta"):
            raise ValueError(f"The optimizer is adam or adadelta, not {optimizer!r}.")
        self.lock = threading.Lock()
        self.model = layout.build()
        self._outputs = layout.outputs
        self._dense = [layer for layer in self.model.layers if isinstance(layer, keras.layers.Dense)]
        self._optimizer = (
            keras.optimizers.Adam() if optimizer == "adam" else keras.optimizers.Adadelta(rho=_ADADELTA_DECAY)
        )
        self._optimizer.build(self.model.trainable_variables)
        self._untrained = [(each, each.numpy()) for each in (*self.model.variables, *self._optimizer.variables)]
        shapes = ((None, None, layout.inputs), (None, None, layout.outputs), (None,), ())
        self._epoch = tf.function(self._steps, input_signature=[tf.TensorSpec(s) for s in shapes], autograph=False)
        self._predict = tf.function(self.model, input_signature=[tf.TensorSpec((None, layout.inputs))], autograph=False)

    def restart(self, random: np.random.Generator, class_shares: Array) -> None:
        for variable, value in self._untrained:
            is_dropout_seed = variable.name == "seed_generator_state"
            variable.assign(random.integers(2**30, size=2).astype(value.dtype) if is_dropout_seed else value)
        for layer in self._dense:
            limit = np.sqrt(6 / sum(layer.kernel.shape))  # Glorot's
            layer.kernel.assign(random.uniform(-limit, limit, layer.kernel.shape))
        # Starting at the prevalence spares a short training the long walk to a rare class's intercept.
        self._dense[-1].bias.assign(np.log(class_shares / class_shares[0])[-self._outputs :])

    def run_epoch(self, x: Array, targets: Array, rates: Array, penalty: float) -> None:
        """`x` and the one-hot `targets` hold one batch for each learning rate."""
        self._epoch(*(np.asarray(each, np.float32) for each in (x, targets[..., -self._outputs :], rates, penalty)))

    def probabilities(self, x: Array) -> Array:
        outputs = self._predict(x.astype(np.float32)).numpy().astype(np.float64)
        if self._outputs == 1:
            return np.hstack([1 - outputs, outputs])
        return np.asarray(outputs / outputs.sum(axis=1, keepdims=True))

    def _steps(self, x: Any, targets: Any, rates: Any, penalty: Any) -> None:
        entropy = keras.losses.binary_crossentropy if self._outputs == 1 else keras.losses.categorical_crossentropy
        variables = self.model.trainable_variables
        # A layer that is normalised afterwards ignores the scale of its kernel: its size is the normalisation's gamma.
        penalised = [variable for variable in variables if variable.name in ("kernel", "gamma")]

        def step(index: Any) -> list[Any]:
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(entropy(targets[index], self.model(x[index], training=True)))
                loss += penalty * tf.add_n([tf.nn.l2_loss(variable) for variable in penalised])
            self._optimizer.learning_rate.assign(rates[index])
            self._optimizer.apply(tape.gradient(loss, variables), variables)
            return [index + 1]

        tf.while_loop(lambda index: index < tf.size(rates), step, [0], parallel_iterations=1)


trainer_for = lru_cache(maxsize=16)(Trainer)
