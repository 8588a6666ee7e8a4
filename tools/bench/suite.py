"""The benchmarks by name. Each takes the peers' interpreter, if there is one."""

from collections.abc import Callable, Iterator
from pathlib import Path

from highground.tools.bench import (
    authoring,
    maps,
    patrol,
    patrol_calls,
    readers,
    rl,
    routes,
    search,
    sessions,
    skirmish,
    study,
    terrain,
    workshop,
)
from highground.tools.bench.timing import Figure

BENCHMARKS: dict[str, Callable[[Path | None], Iterator[Figure]]] = {
    "batch": skirmish.batch,
    "threads": skirmish.threads,
    "session": skirmish.session,
    "plugin": skirmish.plugin,
    "search": search.speed,
    "search-bundled": search.bundled,
    "search-generated": search.generated,
    "field": skirmish.field,
    "aec": rl.aec,
    "vector": rl.vector,
    "start-up": skirmish.start_up,
    "size": skirmish.size,
    "large-map": maps.large_map,
    "climbs": routes.climbs,
    "terrain-field": routes.fields,
    "route-size": routes.size,
    "patrol": patrol.batch,
    "patrol-size": patrol.size,
    "patrol-play": patrol_calls.play,
    "patrol-saves": patrol_calls.saves,
    "terrain-calls": terrain.calls,
    "terrain-commands": terrain.commands,
    "probes": terrain.probes,
    "study": study.rate,
    "million": study.million,
    "study-boards": study.new_boards,
    "study-results": study.results,
    "calls": sessions.skirmish,
    "patrol-calls": sessions.patrol,
    "patrol-session": sessions.whole_patrol,
    "authoring": authoring.commands,
    "rl-size": rl.sizes,
    "search-size": search.size,
    "boards": readers.boards,
    "terrains": readers.terrains,
    "clicks": workshop.clicks,
    "panning": workshop.panning,
    "replay-html": workshop.replays,
}
QUICK = ["batch", "session", "field"]
