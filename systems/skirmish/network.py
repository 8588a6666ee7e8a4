"""A board's safe steps as a scipy graph, for questions about ground that has no match on it yet."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph, csr_array

from highground.maps.board import Board
from highground.systems.skirmish.arena import Gait, Way
from highground.systems.skirmish.rules import Rules
from highground.systems.skirmish.steps import step_graph

Cells = Sequence[int] | NDArray[np.integer]
Costs = NDArray[np.float64]


class Network:
    """Step n leads from `starts[n]` to `ends[n]`. Costs are by cell, and inf for no route."""

    def __init__(self, board: Board, rules: Rules, gait: Gait) -> None:
        self.board = board
        links = step_graph(board, rules, gait, Way.OUT)
        is_open = links["to"] != np.arange(len(links))[:, None]
        self.starts = np.nonzero(is_open)[0].astype(np.int32)
        self.ends = links["to"][is_open].astype(np.int32)
        offsets = np.concatenate([[0], is_open.sum(axis=1).cumsum()]).astype(np.int32)
        costs = links["cost"][is_open].astype(np.float64)
        self._outward = csr_array((costs, self.ends.copy(), offsets), shape=(len(links),) * 2)

    @cached_property
    def _inward(self) -> Any:
        return self._outward.T.tocsr()

    def costs_from(self, cells: Cells) -> Costs:
        return self._search(self._outward, cells)

    def costs_to(self, cells: Cells) -> Costs:
        return self._search(self._inward, cells)

    def _search(self, graph: Any, cells: Cells) -> Costs:
        sources = np.asarray(cells, np.int32)
        sources = sources[self.board.passable.ravel()[sources]]
        if not len(sources):
            return np.full(graph.shape[0], np.inf)
        costs: Costs = csgraph.dijkstra(graph, indices=sources, min_only=True)
        return costs

    @cached_property
    def regions(self) -> NDArray[np.int32]:
        """Equal between cells that have a route each way."""
        labels: NDArray[np.int32]
        _, labels = csgraph.connected_components(self._outward, connection="strong")
        return labels

    def groups(self, among: NDArray[np.bool_]) -> list[NDArray[np.int64]]:
        """Some cells, split into those that steps join. The largest group comes first."""
        cells = np.flatnonzero(among)
        if not len(cells):
            return []
        _, labels = csgraph.connected_components(self._outward[cells][:, cells], connection="weak")
        groups = np.split(cells[np.argsort(labels, kind="stable")], np.bincount(labels).cumsum())
        return sorted(groups[:-1], key=lambda group: (-len(group), group[0]))
