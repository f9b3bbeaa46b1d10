"""Slips of typing and pasting are named, and lose no object."""

import pytest

from schedpolicy.core.diagnostics import InputError

NODE = "apiVersion: v1\nkind: Node\nmetadata:\n  name: b\n"


@pytest.mark.parametrize("kind", ["node", "Node.", "'Node '", "\uff2eode"])
def test_a_misspelt_kind(cluster, kind):
    with pytest.raises(InputError, match=":2: there is no kind"):
        cluster(NODE.replace("Node", kind))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"```yaml\n{NODE}```\n", "code fence"),
        ('// exported\n{"kind": "Node", "metadata": {"name": "b"}}', "`//` comments"),
        (NODE.replace(": ", ":\xa0"), "no-break space"),
        (NODE.replace("kind: ", "kind:\xa0"), "no-break space"),
    ],
)
def test_pasted_text(cluster, text, cause):
    with pytest.raises(InputError, match=cause):
        cluster(text)
