"""Where the compiled engine keeps its numbers."""

import math

import numpy as np

from lexcli.core.arrays import Singles
from lexcli.models.lewis.compiled.game import Game
from lexcli.models.lewis.compiled.gru import Gru, Tree
from lexcli.models.lewis.compiled.layers import Layer, Tensor
from lexcli.models.lewis.compiled.reinforce import OBJECTIVE, Messages
from lexcli.models.lewis.compiled.sender import Rules, Sender
from lexcli.models.lewis.compiled.tasks import Answers, Discrimination, Reconstruction, Task
from lexcli.models.lewis.objects import Objects
from lexcli.models.lewis.settings import LewisSettings
from lexcli.models.lewis.weights import Weights, is_gates, linear_layers, weight_shapes
from lexcli.simd.blas import find_sgemm
from lexcli.simd.lanes import BLOCK, LANES, padded
from lexcli.simd.matrices import matrix, packed, staggered

_MOST_SMALL_WEIGHTS = 128 * 384  # Up to here our own product, which packs nothing, beats BLAS.


def _spaced(columns: int) -> int:
    return staggered(padded(columns))


class Parameters:
    """A number for each weight, in one row and as padded matrices."""

    def __init__(self, settings: LewisSettings, features: int) -> None:
        self._shapes = weight_shapes(settings, features)
        hidden, embedding, choices = settings.hidden, settings.embedding, settings.choices
        layers = linear_layers(settings, features)
        # The inputs and outputs of each matrix, with each gate padded on its own.
        self.sizes = {
            name: (inputs, 2 * padded(hidden) + hidden if is_gates(name) else outputs)
            for name, (outputs, inputs) in layers.items()
        }
        shapes = {
            name: (rows + 1, _spaced(columns)) for name, (rows, columns) in self.sizes.items()
        }
        for name, rows in {"sender.embed": choices, "receiver.embed": settings.size}.items():
            self.sizes[name], shapes[name] = (choices, embedding), (rows + 1, padded(embedding))
        self.large = {n for n, size in self.sizes.items() if math.prod(size) > _MOST_SMALL_WEIGHTS}
        """The layers that BLAS multiplies."""
        # `transpose` reads whole blocks, so spare rows follow where the inputs do not fill one.
        self.flat, spacious = packed(
            {
                name: (max(rows, -(-self.sizes[name][0] // BLOCK) * BLOCK), columns)
                for name, (rows, columns) in shapes.items()
            }
        )
        self.matrices = {name: spacious[name][:rows] for name, (rows, _) in shapes.items()}

        self._views = {
            "sender.start": self.matrices["sender.embed"][-1, :embedding],
            "sender.embed.weight": self.matrices["sender.embed"][:-1, :embedding],
            "receiver.embed.weight": self.matrices["receiver.embed"][:, :embedding],
        }
        for name, (outputs, inputs) in layers.items():
            parts = 3 if is_gates(name) else 1
            columns = self.matrices[name][:, : padded(self.sizes[name][1])]
            used = columns.reshape(inputs + 1, parts, -1)[..., : outputs // parts]
            self._views[name.format("weight")] = used[:-1].transpose(1, 2, 0)
            self._views[name.format("bias")] = used[-1]

    def read(self) -> Weights:
        return {name: self._views[name].copy().reshape(s) for name, s in self._shapes.items()}

    def write(self, weights: Weights) -> None:
        for name, view in self._views.items():
            view[...] = weights[name].reshape(view.shape)


def _tensor(rows: int, columns: int) -> Tensor:
    return Tensor(_matrix(rows, columns), _matrix(rows, columns))


def _matrix(rows: int, columns: int) -> Singles:
    return matrix(rows, padded(columns))


def _whole(*shape: int) -> np.ndarray:
    return np.zeros(shape, np.int64)


def new_game(
    settings: LewisSettings,
    objects: Objects,
    weights: Parameters,
    gradient: Parameters,
    episodes: int,
) -> Game:
    """Room for this many episodes. Pages that a smaller tree never reaches take no memory."""
    length, hidden, choices = settings.length, settings.hidden, settings.choices
    soft, variable = settings.estimator == "gumbel", settings.ending == "variable"
    nodes, soft_rows = (length + 1) * episodes + 2, length * episodes if soft else 0
    turns, gates = length + 1 if soft and variable else 1, _spaced(3 * padded(hidden))

    def layer(name: str) -> Layer:
        inputs, outputs = weights.sizes[name]
        sgemm = find_sgemm() if name in weights.large else 0
        transposed = _matrix(0 if sgemm else padded(outputs), _spaced(inputs))
        value = weights.matrices[name]
        return Layer(value, gradient.matrices[name], inputs, outputs, sgemm, transposed)

    def gru(embedding: str, cell: str) -> Gru:
        children = np.zeros((nodes, settings.size + 1), np.int32)
        tree = Tree(_whole(length + 3), _whole(nodes), _whole(nodes), children)
        tree.starts[1] = 1
        return Gru(
            tree,
            layer(embedding),
            layer(cell % "ih"),
            layer(cell % "hh"),
            soft_inputs=_tensor(soft_rows, settings.embedding),
            input_gates=_tensor(choices + 1 + soft_rows, gates),
            states=_tensor(nodes, hidden),
            hidden_gates=_tensor(nodes, gates),
            gates=_matrix(nodes, gates),
            begun=np.zeros(nodes, np.float32),
        )

    return Game(
        Rules(
            settings.size,
            length,
            soft,
            settings.batch_size,
            settings.symbol_cost,
            settings.entropy_coefficient,
            settings.temperature,
        ),
        Sender(
            layer("sender.see.{}"),
            _tensor(min(sum(objects.values) + 1, episodes), gates),
            gru("sender.embed", "sender.cell.{}_%s"),
            layer("sender.choose.{}"),
            logits=_tensor(nodes, choices),
            nodes=_whole(length, episodes),
        ),
        gru("receiver.embed", "receiver.read.{}_%s_l0"),
        _new_task(settings, objects, layer("task.head.{}"), nodes, episodes),
        Messages(
            symbols=_whole(episodes, length),
            lengths=_whole(episodes),
            probabilities=_matrix(nodes, choices),
            scales=matrix(nodes, 2),
            bonuses=np.zeros(nodes),
        ),
        soft_symbols=_tensor(soft_rows, choices),
        answers=Answers(
            nodes=_whole(turns, episodes),
            weights=np.zeros((turns, episodes)),
            losses=np.zeros((turns, episodes)),
            correct=np.zeros((turns, episodes), np.bool_),
        ),
        gradient=gradient.flat,
        means=np.zeros(OBJECTIVE + 1),
    )


def _new_task(
    settings: LewisSettings, objects: Objects, head: Layer, nodes: int, episodes: int
) -> Task:
    discriminates = settings.task == "discriminate"
    answering = 0 if discriminates else nodes
    shown = min(len(objects), episodes * settings.candidates) if discriminates else 0
    return Task(
        discriminates,
        objects.features,
        head,
        matrix(nodes, 2),
        Reconstruction(
            bounds=np.cumsum([0, *objects.values]),
            # An attribute's softmax works on whole vectors, from wherever it starts.
            logits=_tensor(answering, sum(objects.values) + LANES),
            weights=np.zeros(answering),
        ),
        Discrimination(
            shown=_whole(shown),
            places=_whole(len(objects)),
            keys=_tensor(shown, settings.hidden),
            scores=_tensor(episodes, settings.candidates),
        ),
    )
