"""Policies and snapshots, and the options that every call shares."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from os import PathLike
from typing import Any

from ..cluster import loader
from ..cluster.model import Snapshot
from ..cluster.originals import Original, Shelved
from ..cluster.sources.files import open_dumps
from ..console.option_groups import manifest_options
from ..core.boundary import bounded
from ..core.diagnostics import InputError, fail, quoted
from ..core.files import Inline
from ..core.memory import deep_stack
from ..inputs.data.binding import with_inputs, with_origins
from ..inputs.data.origins import Origins
from ..inputs.profiles import Profiles, load_profiles
from ..inputs.request import Options
from . import arguments
from .arguments import Document, Documents

MOST_JSON_KEPT = 16 * 2**20  # for `field`; a larger dump is read again if a policy calls that

PolicyLike = Profiles | Document
SnapshotLike = Snapshot | Documents


@contextmanager
def call(*named: str) -> Iterator[None]:
    """`named` are the files that the caller gave. An error's advice is shown below its traceback."""
    try:
        with deep_stack(), bounded(each for each in named if not isinstance(each, Inline)):
            yield
    except InputError as error:
        for advice in dict.fromkeys(f"help: {each.help}" for each in error.diagnostics if each.help):
            advice = re.sub(r"`--input (\w+)=FILE`.*", r'`inputs={"\1": ...}`', advice)
            if advice not in getattr(error, "__notes__", ()):
                error.add_note(advice)
        raise


def load_policy(policy: Document, *, params: Mapping[str, Any] | None = None, profile: str | None = None) -> Profiles:
    """A shipped name, or a policy or a scheduler config as a path, text or a dict.

    `params` maps names to Python's values, or to text as it is written after `--set`.
    """
    with call(file := arguments.file("policy", policy, "a shipped name, a path, text or a dict")):
        return load_profiles(file, arguments.settings(params), arguments.optional_text("profile", profile))


def load_snapshot(*paths: Documents) -> Snapshot:
    """What `-c` takes, or Kubernetes objects as text or dicts. Runs do not change it, so it can be used again."""
    names = ["snapshot"] if len(paths) == 1 else [f"snapshot {number}" for number in range(1, len(paths) + 1)]
    with call(*(files := [file for pair in zip(names, paths, strict=True) for file in arguments.files(*pair)])):
        marks, snapshot = _marks(files), loader.load_snapshot(files)
    if marks and sum(len(one.original.json) for one in snapshot.nodes_and_pods()) > MOST_JSON_KEPT:
        shelf = cache(partial(_read_again, list(map(os.path.abspath, files)), marks))
        for place, one in enumerate(snapshot.nodes_and_pods()):
            if not one.original.saved:
                one.original = Shelved(b"", shelf=shelf, place=place)
    paths_now = [file if isinstance(file, Inline) else os.path.abspath(file) for file in files]
    return with_origins(snapshot, Origins(partial(open_dumps, paths_now)))


def _marks(files: Sequence[str]) -> list[tuple[int, int]]:
    """The size and time of each. Empty unless all are plain files, which can be read again."""
    is_plain = all(not isinstance(file, Inline) and os.path.isfile(file) for file in files)
    return [(each.st_size, each.st_mtime_ns) for each in map(os.stat, files)] if is_plain else []


def _read_again(files: Sequence[str], marks: list[tuple[int, int]]) -> list[Original]:
    if _marks(files) != marks:
        message = f"`field` has to read {quoted(files)} again, which has changed or gone since the snapshot was loaded"
        raise fail("unreadable", message, help="load the snapshot again")
    with call(*files):
        return [one.original for one in loader.load_snapshot(files).nodes_and_pods()]


def policy_of(name: str, policy: object) -> Profiles:
    if isinstance(policy, Profiles):
        return policy
    with call(file := arguments.file(name, policy, "a shipped name, a path, text, a dict or a loaded policy")):
        return load_profiles(file)


def labelled(policies: Iterable[PolicyLike]) -> dict[str, Profiles]:
    """By the name or path that was given, else by its own name and params. Namesakes are numbered."""
    found, seen = dict[str, Profiles](), Counter[str]()
    for at, given in enumerate(policies):
        first = (loaded := policy_of(f"policy[{at}]", given)).policies[0]
        file = None if isinstance(given, Profiles) else arguments.file("policy", given)
        label = " ".join([first.name, *first.settings]) if isinstance(file, Inline | None) else file
        seen[label] += 1
        found[label + f" #{seen[label]}" * (seen[label] > 1)] = loaded
    return found


def options_of(snapshot: object, policy: object, now: object, seed: object, inputs: object) -> Options:
    if isinstance(snapshot, Profiles) or isinstance(policy, Snapshot):
        raise TypeError("the snapshot comes before the policy")
    cluster = snapshot if isinstance(snapshot, Snapshot) else load_snapshot(snapshot)  # type: ignore[arg-type]
    data = {
        name: arguments.file(f"inputs[{name!r}]", each) if isinstance(each, str) else each
        for name, each in arguments.by_name("inputs", inputs).items()
    }
    return Options(
        now=arguments.time(now),
        seed=arguments.whole("seed", seed),
        manifests=manifest_options(),
        snapshot=with_inputs(cluster, data) if data else cluster,
        profiles=None if policy is None else policy_of("policy", policy),
    )


def input_files(inputs: object) -> list[str]:
    given = arguments.by_name("inputs", inputs).values()
    return [arguments.file("inputs", each) for each in given if isinstance(each, str | PathLike)]


def count(name: str, value: object, most: int) -> int:
    if not 1 <= (number := arguments.whole(name, value)) <= most:
        raise fail("out-of-range", f"`{name}` cannot be {number}", help=f"keep it from 1 to {most:,}")
    return number
