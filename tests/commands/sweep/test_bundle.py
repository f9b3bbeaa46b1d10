import pickle
import shutil

import pytest

from schedpolicy.commands.sweep.bundle import bundled
from schedpolicy.inputs.profiles import load_profiles

BASE = "policy base\nextends kube.default\n\nparam most: int = 3\n\nfilter Few { require: most > 1 }\n"


@pytest.mark.parametrize(
    "files",
    [
        {"team/top.policy": 'policy top\nextends "../shared/base.policy"\n'},
        {"team/top.policy": 'policy top\nextends "ROOT/shared/base.policy"\n'},
        {"team/top.yaml": "policy: top\nextends: ../shared/base.policy # é\n"},
        {"team/top.yaml": "policy: top\nextends: ['../shared/base.policy']\n"},
        {"team/top.json": '{"policy": "top", "extends": ["../shared/base.policy"]}'},
        {
            "team/top.policy": 'policy top\nextends "a.policy", "../shared/base.policy"\nuse "lib.policy" as lib\n',
            "team/a.policy": 'policy a\nextends "../shared/base.policy"\n',
            "team/lib.policy": "policy lib\nlet one = 1\n",
        },
        {
            "team/top.policy": "policy kube.top\nextends kube.fit\n",
            "team/fit.policy": 'policy mine\nextends "../shared/base.policy"\n',
        },
    ],
)
def test_a_bundle_loads_once_the_files_are_gone(files, tmp_path):
    root = tmp_path / "policies"
    for name, text in {**files, "shared/base.policy": BASE}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text.replace("ROOT", root.as_posix()), encoding="utf-8")
    top = str(root / next(iter(files)))
    profiles = load_profiles(top)
    sent = pickle.dumps(bundled(profiles))
    shutil.rmtree(root)
    (policy,) = pickle.loads(sent).load(["most=7"]).policies
    assert policy.params["base.most"].value == 7
    assert [rule.name for rule in policy.rules] == [rule.name for rule in profiles.policies[0].rules]
