"""The names and labels of the exported objects. A shadow has the same, so that either output replaces the other."""

import re
from dataclasses import dataclass
from hashlib import sha256

from ....configs.common.intent import Data, given
from ....configs.extender.limits import SCHEDULER

_LONGEST_PART = 32  # so that a label's value can hold the whole


@dataclass(frozen=True)
class Names:
    scheduler: str  # the pods' `schedulerName`
    namespace: str

    @property
    def base(self) -> str:
        """Schedulers of different names share no object."""
        if self.scheduler == SCHEDULER:
            return SCHEDULER
        part = "-".join(re.findall("[a-z0-9]+", self.scheduler.lower()))[:_LONGEST_PART].rstrip("-")
        return "-".join(filter(None, (SCHEDULER, part, digest(self.scheduler)[:8] * (part != self.scheduler))))

    @property
    def labels(self) -> Data:
        return {"app.kubernetes.io/name": SCHEDULER, "app.kubernetes.io/instance": self.base}

    def head(self, api_version: str, kind: str, name: str, namespace: str | None) -> Data:
        metadata = given({"name": name, "namespace": namespace, "labels": self.labels})
        return {"apiVersion": api_version, "kind": kind, "metadata": metadata}


def digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()
