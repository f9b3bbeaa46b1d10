"""Which claims hold which devices. It follows the placements, so whatever moves a pod also moves its devices."""

from collections.abc import Iterable
from functools import cache
from operator import attrgetter
from typing import Any

import numpy as np
from msgspec import Struct, field

from ...cluster.kinds.constraints import selects
from ...cluster.kinds.devices.claims import CLAIMS, CLASSES, TEMPLATES, Grant, User, user_of
from ...cluster.kinds.devices.demands import claims_of, extended_claims_of
from ...cluster.kinds.devices.slices import SLICES, TAINT_RULES, DeviceId, device_record
from ...cluster.model import Node, Pod, Records
from ...cluster.table import Key
from ...core.frozen import Frozen, Record
from ..columns.column import Array, Column, Pool
from ..devices.demand import FOUND, Demand, Settings, Stock
from ..devices.offers import Offers
from .rows import Rows

MOST_DEMANDS = 256
_KINDS = (SLICES, TAINT_RULES, CLASSES, CLAIMS, TEMPLATES)
_EVERY_DEVICE = ("partitions", "binding_conditions")  # the features under which none is passed over

ClaimId = Key | tuple[User, str]  # the second is for one that is made for its pod
Tenant = tuple[User, object]  # with the pod's uses, which tell it from a successor of the same name


class _Held(Struct):
    grant: Grant
    is_lasting: bool = False
    tenants: dict[Tenant, None] = field(default_factory=dict)


class _Answers(Struct):
    """One demand's answer on each node, and the stamp that the node had then."""

    demand: Demand
    codes: Array
    stamps: Array


class Devices:
    """A world makes it when a policy first reads devices. A trial changes nothing here, as in Kubernetes."""

    def __init__(self, rows: Rows, settings: Settings | None) -> None:
        self.rows, self._settings = rows, settings
        self._held: dict[ClaimId, _Held] = {}
        # What the last change did that bears on other nodes than its own.
        self._has_moved_devices = self._has_moved_claims = False
        self._start()

    def pause(self) -> None:
        """While events are taken in. `resume` then sees all of them at once."""
        self._placements.on_move, self._paused_at = None, self._placements.version

    def resume(self) -> None:
        if self._placements is self.rows.placements and self._inputs == self._current_inputs():
            self._placements.on_move = self._follow
            self._follow(self._placements.changed_since(self._paused_at).tolist())
        else:
            self._start()
            self._touch_all()

    def of_node(self, row: int) -> Records:
        """`node.devices`."""
        stamp, found = self._listed.get(row, (-1, ()))
        if stamp != self._stamps[row]:
            devices = self._offers(_EVERY_DEVICE).of(self.rows.nodes[row]).devices
            found = tuple(device_record(device, self._holders(device.id)) for device in devices)
            self._listed[row] = self._stamps.item(row), found
        return found

    def allocate(self, rows: Array, namespace: str, claims: Records, settings: Settings) -> Column:
        """What these claims would get on each of these nodes. A placement takes what the last settings give."""
        is_first, self._settings = self._settings is None, settings
        if is_first:
            self._start()
            self._touch_all()
        claims = tuple([one for one in claims if _can_be_met(one)])
        held = {one["name"]: found for one in claims if (found := self._held.get((namespace, one["claim_name"])))}
        open_ones = [one for one in claims if one["name"] not in held]
        codes = np.zeros(len(rows), np.intp)
        if any(one["origin"] == "extended" for one in open_ones):
            groups: dict[Records, list[int]] = {}
            for place, row in enumerate(rows.tolist()):
                groups.setdefault(_needed_on(self.rows.nodes[row], open_ones), []).append(place)
            for needed, places in groups.items():
                codes[places] = self._codes(needed, rows[places])
        else:
            codes = self._codes(open_ones, rows)
        for name, found in held.items():
            is_met = np.array([each["outcome"] == "found" for each in self._pool.values])[codes]
            is_near = np.array([selects(found.grant.node_terms, self.rows.nodes[row]) for row in rows.tolist()], bool)
            codes[is_met & ~is_near] = self._pool.code_for(Frozen(FOUND, outcome="unreachable", claim=name))
        return Column(codes, pool=self._pool)

    def _codes(self, claims: Iterable[Record], rows: Array) -> Array:
        answers, settings = self._answers_for(claims), self._settings or Settings()
        offers = self._offers(settings.features)
        for row in rows[answers.stamps[rows] != self._stamps[rows]].tolist():
            node = self.rows.nodes[row]
            answers.codes[row] = self._pool.code_for(answers.demand.answer(node, offers.of(node), self._stock))
            answers.stamps[row] = self._stamps[row]
        codes: Array = answers.codes[rows]
        return codes

    def _answers_for(self, claims: Iterable[Record]) -> _Answers:
        key = tuple([(one["name"], one["requests"], one["constraints"]) for one in claims]), self._settings
        if (found := self._answers.get(key)) is None:
            if len(self._answers) >= MOST_DEMANDS:
                self._answers.clear()
            demand, size = Demand(key[0], key[1] or Settings()), len(self._stamps)
            found = self._answers[key] = _Answers(demand, np.zeros(size, np.intp), np.full(size, -1))
        return found

    def _current_inputs(self) -> list[object]:
        tables = [kind.of(self.rows.objects) for kind in _KINDS]
        return [*tables, *(table.edits for table in tables), *map(attrgetter("labels"), self.rows.nodes)]

    def _start(self) -> None:
        """From the objects as they are. Pods that are still in place keep the devices that they were given."""
        rows, earlier = self.rows, self._held
        objects, self._placements, self._inputs = rows.objects, rows.placements, self._current_inputs()
        self._offers = cache(lambda features: Offers(objects, features))
        self._claims = cache(lambda uses: claims_of(objects, uses))
        self._extended = cache(lambda requests: extended_claims_of(objects, requests))
        self._stamps, self._pool = np.zeros(len(rows.nodes), np.int64), Pool([FOUND], rows.tables)
        self._answers: dict[object, _Answers] = {}
        self._listed: dict[int, tuple[int, Records]] = {}
        self._held, self._stock, self._by_device = {}, Stock(), dict[DeviceId, list[ClaimId]]()
        self._tenants: list[dict[Tenant, list[ClaimId]]] = [{} for _ in rows.nodes]
        self._earlier: dict[Tenant, list[tuple[ClaimId, Grant]]] = {}
        self._stored: dict[User, list[tuple[ClaimId, Grant]]] = {}
        for id, held in earlier.items():
            for tenant in held.tenants:
                self._earlier.setdefault(tenant, []).append((id, held.grant))
        for key, claim in CLAIMS.of(objects).items():
            for user in claim.users if claim.grant else ():
                self._stored.setdefault(user, []).append((key, claim.grant or Grant((), None)))
            if claim.grant and not claim.users:
                self._hold(key, claim.grant).is_lasting = True
        self._settle(range(len(rows.nodes)))
        self._earlier, self._placements.on_move = {}, self._follow

    def _follow(self, nodes: Iterable[int]) -> None:
        self._has_moved_devices = self._has_moved_claims = False
        self._settle(nodes)
        if self._has_moved_devices:
            self._touch_all()
        elif self._has_moved_claims:
            self._placements.touch(self.rows.all_nodes.data)

    def _touch_all(self) -> None:
        self._stamps += 1
        self._placements.touch(self.rows.all_nodes.data)

    def _settle(self, nodes: Iterable[int]) -> None:
        """Pods that have left give way first, and those that have devices already come before those that search."""
        arrivals = []
        for row in nodes:
            node, known = self.rows.nodes[row], self._tenants[row]
            pods = (self.rows.pods[each] for each in self._placements.pods_staying_on(row))
            present = {(user_of(pod, node.name), pod.device_uses): pod for pod in pods}
            for tenant in known.keys() - present.keys():
                for id in known.pop(tenant):
                    self._leave(id, tenant, row)
            arrivals += [(row, tenant, pod) for tenant, pod in present.items() if tenant not in known]
        for row, tenant, pod in arrivals:
            self._tenants[row][tenant] = []
            stored = None if self.rows.is_incoming(pod) else self._stored.get(tenant[0])
            for id, grant in stored or self._earlier.get(tenant) or ():
                self._join(id, grant, tenant, row)
        for row, tenant, pod in arrivals:
            self._provide(row, tenant, pod)

    def _provide(self, row: int, tenant: Tenant, pod: Pod) -> None:
        node, features = self.rows.nodes[row], (self._settings or Settings()).features
        claims = self._claims(pod.device_uses)
        if "extended_resources" in features and (self.rows.is_incoming(pod) or tenant[0] not in self._stored):
            claims += _needed_on(node, self._extended(pod.requests))
        wanted: dict[ClaimId, Record] = {}
        for one in filter(_can_be_met, claims):
            id = (pod.namespace, one["claim_name"]) if one["origin"] == "stored" else (tenant[0], one["name"])
            if id in self._held:
                self._join(id, self._held[id].grant, tenant, row)
            else:
                wanted[id] = one
        if wanted:
            demand = self._answers_for(wanted.values()).demand
            grants = demand.grants(node, self._offers(features).of(node), self._stock)
            for (id, one), grant in zip(wanted.items(), grants or (), strict=False):
                self._join(id, grant, tenant, row)
                self._has_moved_claims |= one["origin"] == "stored" and not one["template_name"]

    def _join(self, id: ClaimId, grant: Grant, tenant: Tenant, row: int) -> None:
        held = self._held.get(id) or self._hold(id, grant)
        if tenant not in held.tenants:
            held.tenants[tenant] = None
            self._tenants[row][tenant].append(id)
            self._stamps[row] += 1
            self._has_moved_claims |= len(held.tenants) == 1 and tenant[0] in self._stored
            self._has_moved_devices |= not self._is_local(grant, self.rows.nodes[row].name)

    def _hold(self, id: ClaimId, grant: Grant) -> _Held:
        for device, _ in grant.devices:
            self._by_device.setdefault(device, []).append(id)
        self._stock.add(grant, 1)
        return self._held.setdefault(id, _Held(grant))

    def _leave(self, id: ClaimId, tenant: Tenant, row: int) -> None:
        held = self._held[id]
        del held.tenants[tenant]
        self._stamps[row] += 1
        self._has_moved_devices |= not self._is_local(held.grant, self.rows.nodes[row].name)
        if not (held.tenants or held.is_lasting):
            for device, _ in self._held.pop(id).grant.devices:
                self._by_device[device].remove(id)
            self._stock.add(held.grant, -1)
            self._has_moved_claims |= isinstance(id[0], str)  # a claim with a name is free to go elsewhere

    def _is_local(self, grant: Grant, node: str) -> bool:
        offers = self._offers(_EVERY_DEVICE)
        return all(offers.is_local(id[:2], node) for id, _ in grant.devices)

    def _holders(self, device: DeviceId) -> tuple[str, ...]:
        names: list[Any] = []
        for id in self._by_device.get(device, ()):
            names += [user[0] for user, _ in self._held[id].tenants] or [f"{id[0]}/{id[1]}"]
        return tuple(names)


def _can_be_met(claim: Record) -> bool:
    """A policy refuses the others, or names them as not evaluated."""
    has_classes = claim["allocated"] or all(one["class_selectors"] is not None for one in claim["requests"])
    return has_classes and not claim["unchecked"] and claim["origin"] != "absent"


def _needed_on(node: Node, claims: Iterable[Record]) -> Records:
    """A node that has an extended resource of its own serves it without devices."""
    return tuple([one for one in claims if one["origin"] != "extended" or not node.allocatable.get(one["name"])])
