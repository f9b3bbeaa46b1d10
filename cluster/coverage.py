"""What a dump is known to hold, so that a kind that was not read is never taken for "none"."""

from dataclasses import dataclass, field


@dataclass
class Coverage:
    listed: set[str] = field(default_factory=set)  # kinds that were asked for, even if there were none
    unread: dict[str, str] = field(default_factory=dict)  # kinds that could not be had, and why
    captured_at: int | None = None
    server_version: str | None = None

    def add(self, other: "Coverage") -> None:
        self.listed |= other.listed
        self.unread = {kind: why for kind, why in (self.unread | other.unread).items() if kind not in self.listed}
        self.captured_at = max(filter(None, (self.captured_at, other.captured_at)), default=None)
        self.server_version = other.server_version or self.server_version
