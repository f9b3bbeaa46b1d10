"""Records cycles, and keeps a few that cover every feature: python -m oracle.volcano CRDS OUT."""

import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

from ..common import Obj, write_lines
from .compare import differences
from .generate import generate
from .record import Crashed, record, volcano_cluster

SEEDS, KEPT = range(6000, 6330), 60


def _tags(case: Obj) -> set[str]:
    wanted = case["expected"]
    effects = {each["action"] for each in wanted["choices"]} | {
        key for key in ("evicted", "not_admitted") if wanted[key]
    }
    effects |= {state for _, state in wanted["held"].values()}
    return {f"{feature} {effect}" for feature in case["features"] for effect in effects}


def covering(cases: list[Obj]) -> list[Obj]:
    """Each has the most of what is still rare, for its size. A case that differs in a known way is left out."""
    with tempfile.TemporaryDirectory() as folder:
        left = [
            case for case in cases if not (case["expected"]["loses_victims"] and differences(case, Path(folder))[0])
        ]
    seen, kept = Counter[str](), []
    while left and len(kept) < KEPT:
        best = max(left, key=lambda case: sum(4.0 ** -seen[tag] for tag in _tags(case)) / len(case["objects"]) ** 0.5)
        left.remove(best)
        seen.update(_tags(best))
        kept.append(best)
    return kept


if __name__ == "__main__":
    recorded = []
    with volcano_cluster(Path(sys.argv[1])) as cluster:
        for seed in SEEDS:
            with suppress(Crashed):
                recorded.append(record(cluster, generate(seed)))
    write_lines(Path(sys.argv[2]), covering(recorded))
