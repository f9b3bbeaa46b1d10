"""New pods that are made like ones that run, since a snapshot holds no templates."""

from msgspec.structs import replace

from ...cluster.edits import unbound
from ...cluster.kinds.volumes.claims import CLAIMS
from ...cluster.model import ClaimUse, Pod, Records, Snapshot
from ...cluster.workload_model import Controller
from ...cluster.workloads.owners import revision_of
from ...core.frozen import Frozen

INDEX_LABEL = "apps.kubernetes.io/pod-index"
_ORDINAL_LABELS = ("statefulset.kubernetes.io/pod-name", INDEX_LABEL)
_TERMS = ("spread_constraints", "affinity", "anti_affinity", "preferred_affinity", "preferred_anti_affinity")


def successor(snapshot: Snapshot, model: Pod, name: str, now: int) -> Pod:
    """It has what admission gave the model, such as a sidecar."""
    claims = tuple(_own_claim(snapshot, use, name) if use.ephemeral_of else use for use in model.claim_uses)
    blank = replace(model, terminating=False, preempted=False, scheduler_reason=None, scheduler_message=None)
    blank.device_uses = tuple(use._replace(claim="") if use.template else use for use in model.device_uses)
    owner = snapshot.table(model.owner_kind).get((model.namespace, model.owner_name))
    if isinstance(owner, Controller) and owner.pinned_to and owner.pinned_to == model.node_name:
        blank.pinned_to = owner.pinned_to
    return replace(unbound(blank, now), name=name, uid="", claim_uses=claims, ready=False, ready_at=None, restarts=0)


def _own_claim(snapshot: Snapshot, use: ClaimUse, pod_name: str) -> ClaimUse:
    """An ephemeral volume goes with its pod, so the next one asks for another of its sort."""
    template = use.template
    if stored := CLAIMS.get(snapshot, use.name, use.namespace):
        unset = {"volume_name": "", "bound": False, "selected_node": None, "owner": "", "terminating": False}
        template = Frozen(stored, origin="template", phase="Pending", **unset)
    return ClaimUse(use.namespace, f"{pod_name}-next{use.name.removeprefix(use.ephemeral_of)}", pod_name, template)


def at_ordinal(model: Pod, sibling: Pod) -> Pod:
    """A StatefulSet's pod with the model's template, and the sibling's name and claims."""
    own = {key: sibling.labels[key] for key in _ORDINAL_LABELS if key in sibling.labels}
    return replace(model, name=sibling.name, claim_uses=sibling.claim_uses, labels=Frozen(model.labels | own))


def restarted(pod: Pod, revision: str) -> Pod:
    """As `kubectl rollout restart` makes it. `matchLabelKeys` may have put the revision in its selectors too."""
    old = revision_of(pod)
    keys = {key for key, value in pod.labels.items() if key.endswith("-hash") and value == old}

    def renewed(terms: Records) -> Records:
        return tuple(Frozen(term, selector=term["selector"] and in_selector(term["selector"])) for term in terms)

    def in_selector(selector: Records) -> Records:
        return tuple(
            Frozen(one, values=(revision,)) if one["key"] in keys and one["values"] else one for one in selector
        )

    labels = Frozen(pod.labels | dict.fromkeys(keys, revision))
    return replace(pod, labels=labels, **{name: renewed(getattr(pod, name)) for name in _TERMS})
