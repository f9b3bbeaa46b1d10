"""Puts the export together: one stream for `kubectl apply`, or the lines that an existing scheduler's config needs."""

import json
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ....cluster.markers import DEFAULT_SCHEDULER
from ....cluster.versions import KubeVersion, numbers_of
from ....configs.common.yaml_writing import yaml_text
from ....configs.exporter import Export
from ....configs.extender.limits import SCHEDULER, only_named, overruled, refusals, scheduler_name
from ....configs.extender.scheduler_config import URL, merged, second_scheduler, stock_version
from ....core.diagnostics import Diagnostic, Source, fail
from ....dsl.policy import Policy
from ....inputs.followed import annotations_written, followed
from ....inputs.project import FILE_NAME, Project
from .carried_inputs import carried_inputs
from .deployment import CONFIG_FILE, Scheduler, deployed
from .names import Names
from .policy_files import policy_files
from .rights import rights

NAMESPACE = "kube-system"
_LARGEST_CONFIG_MAP, _LARGEST_ANNOTATIONS, _ROOM_FOR_METADATA = 2**20, 2**18, 2**10
_NAMESPACE = re.compile(r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")
_IMAGE = re.compile(
    r"(?P<name>(\w[\w.:\[\]-]*/)?\w[\w./-]*)(:(?P<tag>\w[\w.-]*))?(?P<digest>@\w+:[0-9a-f]+)?", re.ASCII
)


@dataclass(frozen=True)
class Deployment:
    """The options that only this target takes."""

    image: str | None = None
    scheduler_image: str | None = None
    namespace: str | None = None
    shadow: bool = False
    input: Sequence[str] = ()
    prometheus: str | None = None

    @property
    def flags(self) -> list[str]:
        """Those that are given."""
        return [f"--{name.replace('_', '-')}" for name, value in vars(self).items() if value]


def manifests(policy: Policy, reference: str, project: Project, name: str | None, options: Deployment) -> Export:
    """`name` is the second scheduler's. Raises InputError."""
    if refused := refusals(policy):
        return Export("", refused)
    names, version = _names(policy, name, options.namespace), stock_version(policy, project.version)
    image = _image("--image", options.image, "build it from the Dockerfile in schedpolicy's source, and push it")
    config = second_scheduler(policy, version, names.scheduler, (names.namespace, names.base))
    warnings, read = [*overruled(policy, config.policy), *only_named(policy)], followed([policy])
    main, files = policy_files(policy.module.file, reference)
    inputs = carried_inputs(policy, read.inputs, project.inputs, options.input, options.prometheus)
    files |= inputs.files | ({FILE_NAME: yaml_text({"inputs": inputs.settings})} if inputs.settings else {})
    arguments = [f"--policy={main}", *(f"--set={each}" for each in policy.settings), *inputs.arguments]
    if options.shadow:
        judged = dict.fromkeys(each for each in (DEFAULT_SCHEDULER, names.scheduler) if each != SCHEDULER)
        arguments, scheduler = [*arguments, "--shadow", *(f"--scheduler={each}" for each in judged)], None
    else:
        arguments += [f"--scheduler={names.scheduler}", f"--scheduler-config={CONFIG_FILE}"]
        scheduler = Scheduler(_scheduler_image(options.scheduler_image, version, warnings), config.text)
    roles, doubts = rights(names, read, inputs.objects, bool(annotations_written(policy)), options.shadow)
    account = names.head("v1", "ServiceAccount", names.base, names.namespace)
    objects = [account, *roles, *deployed(names, image.string, arguments, files, scheduler)]
    return Export("---\n".join(map(yaml_text, objects)), [], [*warnings, *inputs.warnings, *doubts, *_sized(files)])


def stanza(policy: Policy, reference: str, project: Project, profile: str | None, config: Source) -> Export:
    """The config, with `serve` as its last extender. Raises InputError."""
    if refused := refusals(policy):
        return Export("", refused)
    result = merged(config, stock_version(policy, project.version), profile, scheduler_name(policy))
    settings = (word for each in policy.settings for word in ("--set", each))
    command = shlex.join(["schedpolicy", "serve", "-p", reference, *settings, "--scheduler", result.profile])
    message = f"with this config, the scheduler asks {URL} about every pod of every profile"
    needed = Diagnostic("beside-export", message, None, f"first run `{command}` beside it", "warning")
    return Export(result.text, [], [*overruled(policy, result.policy), needed])


def _names(policy: Policy, name: str | None, namespace: str | None) -> Names:
    if name == DEFAULT_SCHEDULER:
        message = f"a second scheduler cannot be named `{DEFAULT_SCHEDULER}`, since both would bind each pod"
        raise fail("usage", message, help="omit `--profile`, or give the cluster's own scheduler's config to `--merge`")
    if namespace and not _NAMESPACE.fullmatch(namespace):
        advice = "use up to 63 lower-case letters, digits and `-`, with no `-` at either end"
        raise fail("usage", f"`{namespace}` is no name of a namespace", help=advice)
    return Names(name or scheduler_name(policy), namespace or NAMESPACE)


def _image(flag: str, image: str | None, where: str) -> re.Match[str]:
    """There is no default, since we cannot know which registry the cluster trusts."""
    advice = f"{where}; then give `{flag} REGISTRY/NAME:TAG`"
    if not image:
        raise fail("usage", f"`--to extender` needs `{flag}`", help=advice)
    if not (parts := _IMAGE.fullmatch(image)):
        raise fail("usage", f"`{image}` is no name of an image", help=advice)
    return parts


def _scheduler_image(image: str | None, version: KubeVersion, warnings: list[Diagnostic]) -> str:
    release = version.number.split(".")
    where = f"find kube-scheduler {version.number} with `kubeadm config images list`, or in your own registry"
    parts = _image("--scheduler-image", image, where)
    if not (parts["tag"] or parts["digest"]):
        return f"{parts.string}:v{'.'.join([*release, '0'][:3])}"
    if (tagged := numbers_of(parts["tag"])) and tagged.split(".")[:2] != release[:2]:
        message = f"the scheduler's image is of Kubernetes {tagged}, and its config was checked for {version.number}"
        advice = f"set `kubernetes: {tagged}` in {FILE_NAME}, or give `--set version={tagged}`"
        warnings.append(Diagnostic("beside-export", message, None, advice, "warning"))
    return parts.string


def _sized(files: Mapping[str, str]) -> list[Diagnostic]:
    """Raises InputError if no ConfigMap can hold them."""
    sizes = {path: len(text.encode(errors="backslashreplace")) for path, text in files.items()}
    if (total := sum(sizes.values())) > _LARGEST_CONFIG_MAP:
        largest = max(sizes, key=sizes.__getitem__)
        message = f"the policy's files have {total:,} bytes, and a ConfigMap holds at most {_LARGEST_CONFIG_MAP:,}"
        advice = f"the largest is `{largest}`; an input can come from a `config_map` of its own, a `kind` or a `query`"
        raise fail("too-large", message, help=advice)
    copy = json.dumps(files)  # as kubectl keeps it in an annotation, where Go writes each of `<>&` in six bytes
    if len(copy) + 5 * sum(map(copy.count, "<>&")) + _ROOM_FOR_METADATA <= _LARGEST_ANNOTATIONS:
        return []
    message = "the policy's ConfigMap is too large for the copy that `kubectl apply` keeps of it"
    return [Diagnostic("beside-export", message, None, "apply it with `kubectl apply --server-side`", "warning")]
