"""Changes one profile of a KubeSchedulerConfiguration, as little as it takes to run a policy."""

from collections.abc import Collection

from ...cluster.markers import DEFAULT_SCHEDULER
from ...cluster.versions import KubeVersion
from ..common.intent import Data, Intent, default_weight, finds_one, given, update, whole
from ..common.yaml_writing import as_value
from .args_writer import ARGS
from .extension_points import Lineup, read_lineup, scores
from .koordinator_writer import POINTS_OF, RESERVATION_WEIGHT, plugin_args, preempts_by_job
from .plugins import DEFAULT_PLUGINS, PLUGINS, POINTS
from .reader import BASE
from .releases import has_block

_EVERYWHERE = "multiPoint"


def profiles_of(config: Data) -> dict[str, Data]:
    """A config that lists none runs the default one."""
    return {profile.get("schedulerName") or DEFAULT_SCHEDULER: profile for profile in config.get("profiles") or [{}]}


def write_profile(config: Data, name: str, intent: Intent, available: Collection[str]) -> None:
    """`available` are the plugins that the scheduler is built with."""
    profiles = {key: {"schedulerName": key, **given(profile)} for key, profile in profiles_of(config).items()}
    profile = profiles.setdefault(name, {"schedulerName": name})
    config["profiles"] = list(profiles.values())
    sample = whole(intent.value(BASE, "search.sample"))
    is_inherited = sample == (config.get("percentageOfNodesToScore") or 0)
    plugins = _Plugins(profile.get("plugins") or {}, intent.version)
    wanted = {block for plugin in available for block in PLUGINS[plugin].every_block if block in intent.blocks}
    more = plugin_args(intent) if "LoadAwareScheduling" in available else {}
    plugins.run_only(wanted - {"preempt"} if more and preempts_by_job(intent) else wanted)
    for plugin in more:
        plugins.add(plugin, POINTS_OF[plugin])
    if "NodeNUMAResource" in more:
        plugins.weigh("NodeNUMAResource", intent.weight("score NodeNUMAResource"), 1)
    plugins.order_filters([block for block in intent.blocks if block in wanted and has_block(intent.version, block)])
    if finds_one(intent.policy):
        plugins.stop_idle_scores()
    for plugin in plugins.lineup.running["score"]:
        if plugin in available and (block := f"score {plugin}") in wanted:
            shipped = BASE if plugin in DEFAULT_PLUGINS else str(PLUGINS[plugin].policy)
            plugins.weigh(plugin, intent.weight(block), default_weight(shipped, block))
    args = {plugin: ARGS[plugin](intent) for plugin in ARGS if wanted.intersection(PLUGINS[plugin].every_block)}
    update(
        profile,
        {
            "percentageOfNodesToScore": None if is_inherited else sample,
            "plugins": plugins.written() or None,
            "pluginConfig": _plugin_config(profile.get("pluginConfig") or [], args | more) or None,
        },
    )


def _plugin_config(entries: list[Data], changes: dict[str, Data]) -> list[Data]:
    by_name = {entry["name"]: entry for entry in entries}
    for name, changed in changes.items():
        args = update(by_name.get(name, {}).get("args") or {}, changed)
        update(by_name, {name: {"name": name, "args": args} if args else None})
    return list(by_name.values())


class _Plugins:
    """A profile's `plugins`. What runs is always asked of the reader."""

    def __init__(self, sets: Data, version: KubeVersion) -> None:
        self.version = version
        self.lists: dict[str, dict[str, dict[str, Data]]] = {
            point: {
                key: {entry["name"]: entry for entry in (sets.get(point) or {}).get(key) or ()}
                for key in ("enabled", "disabled")
            }
            for point in (_EVERYWHERE, *POINTS)
        }
        self.lineup = self._read()

    def written(self) -> Data:
        sets = {
            point: given({key: list(entries.values()) or None for key, entries in lists.items()}) or None
            for point, lists in self.lists.items()
        }
        return given(sets)

    def run_only(self, wanted: set[str]) -> None:
        # Several plugins may share a block, and then any of them stands for it.
        absent = {block for block in wanted if has_block(self.version, block)} - {
            block
            for point, names in self.lineup.running.items()
            for name in names
            if name in PLUGINS
            for block in PLUGINS[name].points.get(point, ())
        }
        for name, plugin in PLUGINS.items():
            if not any(has_block(self.version, block) for block in plugin.every_block):
                continue
            if not wanted.intersection(plugin.every_block):
                self._remove(name)
                continue
            if absent.intersection(plugin.every_block) and not self.lineup.points_of(name):
                self._enable(name, _EVERYWHERE)
            for point, blocks in plugin.points.items():
                if absent.intersection(blocks):
                    for needed in (plugin.needs.get(point, point), point):
                        self._enable(name, needed)
                elif blocks and not wanted.intersection(blocks):
                    self._disable(name, point)

    def order_filters(self, blocks: list[str]) -> None:
        names = [block.removeprefix("filter ") for block in blocks if block.removeprefix("filter ") in PLUGINS]
        for key in ("enabled", "disabled"):
            # Listing moves only the plugins of `multiPoint`. Disabled there, all run in the order of the list.
            if [name for name in self.lineup.running["filter"] if name in names] != names:
                self.lists["filter"][key] = {name: {"name": name} for name in names} | self.lists["filter"][key]
                self.lineup = self._read()

    def stop_idle_scores(self) -> None:
        """While any plugin stands at `score`, even one that gives none, the scheduler looks for more than one node."""
        for name in self.lineup.scorers(self.version):
            if name in DEFAULT_PLUGINS and not scores(name, self.version):
                self._disable(name, "score")

    def add(self, name: str, points: tuple[str, ...]) -> None:
        """One of Koordinator's, unless it runs already."""
        if self.lineup.points_of(name):
            return
        for point in points:
            self._enable(name, point)
        if name == "Reservation":
            self.weigh(name, RESERVATION_WEIGHT, 1)
            for key in ("disabled", "enabled"):  # which moves the default binder behind it
                self.lists["bind"][key]["DefaultBinder"] = {"name": "DefaultBinder"}
            self.lineup = self._read()

    def weigh(self, name: str, weight: int, default: int) -> None:
        if weight != (self.lineup.weights.get(name) or default):
            own, everywhere = self.lists["score"]["enabled"], self.lists[_EVERYWHERE]["enabled"]
            entries = everywhere if name in everywhere and name not in own else own
            entries[name] = {"name": name, "weight": weight}

    def _read(self) -> Lineup:
        return read_lineup(as_value(self.written(), self.version))

    def _runs(self, name: str, point: str) -> bool:
        return bool(self.lineup.points_of(name)) if point == _EVERYWHERE else name in self.lineup.running[point]

    def _enable(self, name: str, point: str) -> None:
        if not self._runs(name, point):
            self._move(name, point, "disabled", "enabled", should_run=True)

    def _disable(self, name: str, point: str) -> None:
        if self._runs(name, point):
            self._move(name, point, "enabled", "disabled", should_run=False)

    def _remove(self, name: str) -> None:
        if any(blocks and self._runs(name, point) for point, blocks in PLUGINS[name].points.items()):
            for point in POINTS:
                self.lists[point]["enabled"].pop(name, None)
            self._move(name, _EVERYWHERE, "enabled", "disabled", should_run=False)

    def _move(self, name: str, point: str, source: str, destination: str, should_run: bool) -> None:
        """Taking it off one list may be enough."""
        self.lists[point][source].pop(name, None)
        self.lineup = self._read()
        if self._runs(name, point) != should_run:
            self.lists[point][destination].setdefault(name, {"name": name})
            self.lineup = self._read()
