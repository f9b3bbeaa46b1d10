"""The schedulers that a policy can be exported to."""

from enum import StrEnum


class Target(StrEnum):
    KUBE = "kube"
    EKS = "eks"
    KOORDINATOR = "koordinator"
    VOLCANO = "volcano"
