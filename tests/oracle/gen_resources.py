"""Random quantities, containers and node capacities."""

from random import Random

from .common import Obj

GPU, DONGLE, HUGE, DISK = "example.com/gpu", "example.com/dongle", "hugepages-2Mi", "ephemeral-storage"
MIB = 1 << 20
# Name on the pod -> names on a node that holds it. The last two never match, for want of normalising.
IMAGES = {
    "images.example/web:1.4": ["images.example/web@sha256:" + "ab" * 32, "images.example/web:1.4"],
    "images.example/db:16": ["images.example/db:16"],
    "images.example/trainer": ["images.example/trainer:latest"],
    "images.example:5000/proxy": ["images.example:5000/proxy:latest"],
    "images.example/tool@sha256:" + "cd" * 32: ["images.example/tool@sha256:" + "cd" * 32],
    "cache:7": ["images.example/library/cache:7"],
    "images.example/bare": ["images.example/bare"],
}
_ODD_CPU = ["0.1", ".25", "1e-1", "5e-1", "1500u", "100500u", "0.0001", "333333333n", "+0.75", "1.", "0.001k", 1, 0.3]
_ODD_MEMORY = [
    "129e6",
    "1E8",
    "0.5Gi",
    "1.1Gi",
    "123456789",
    "400m",
    "1500000k",
    "0.001T",
    "262144Ki",
    "1.3G",
    250000000,
]


def requests(rng: Random, features: set[str]) -> Obj:
    found: Obj = {}
    if rng.random() < 0.88:
        found["cpu"] = rng.choice(["50m", "100m", "250m", "500m", "1", f"{rng.randint(1, 1400)}m"])
    if rng.random() < 0.88:
        found["memory"] = rng.choice(["64Mi", "256Mi", "512Mi", "1Gi", "2Gi", "500M", f"{rng.randint(1, 3000)}Mi"])
    if "odd" in features:
        found.update(cpu=rng.choice(_ODD_CPU), memory=rng.choice(_ODD_MEMORY))
    if "huge" in features:
        found["memory"] = rng.choice(["300Gi", "1Ti", "3Ti", "7777777777777", "50Ti"])
    if found and rng.random() < 0.05:
        found[rng.choice(list(found))] = "0"
    if "disk" in features and rng.random() < 0.7:
        found[DISK] = rng.choice(["500Mi", "2Gi", "9G", "15Gi"])
    if "extended" in features and rng.random() < 0.6:
        found[rng.choice([GPU, GPU, DONGLE])] = rng.choice(["1", "1", "2"])
    if "hugepages" in features and found.keys() & {"cpu", "memory"} and rng.random() < 0.6:
        found[HUGE] = rng.choice(["64Mi", "256Mi", "1Gi"])
    return found


def container(rng: Random, name: str, features: set[str]) -> Obj:
    made: Obj = {"name": name, "image": rng.choice(list(IMAGES))}
    wanted = {} if "no-requests" in features else requests(rng, features)
    exact = {k: v for k, v in wanted.items() if k in (GPU, DONGLE, HUGE)}  # these cannot be overcommitted
    if wanted and "limits-only" in features:
        made["resources"] = {"limits": wanted}
        if "cpu" in wanted and wanted["cpu"] != "0" and "odd" not in features and rng.random() < 0.3:
            made["resources"]["requests"] = {"cpu": "1m"}
    elif wanted:
        made["resources"] = {"requests": wanted, **({"limits": exact} if exact else {})}
    return made


def pod_spec(rng: Random, features: set[str]) -> Obj:
    count = rng.choice([1, 1, 1, 2, 2, 3] if "images" in features else [1, 1, 1, 2])
    if "pod-level" in features:
        features = features - {"odd", "huge", "hugepages"} | ({"no-requests"} if rng.random() < 0.5 else set())
    spec: Obj = {"containers": [container(rng, f"c{i}", features) for i in range(count)]}
    if features & {"init", "sidecar"}:
        inits = [container(rng, f"i{i}", features) for i in range(rng.randint(1, 3))]
        if "sidecar" in features:
            for sidecar in rng.sample(inits, rng.randint(1, min(2, len(inits)))):
                sidecar["restartPolicy"] = "Always"
        spec["initContainers"] = inits
    if "overhead" in features:
        spec["runtimeClassName"] = rng.choice(["sandbox", "microvm"])
    if "pod-level" in features:
        # Validation wants the pod-level figure to cover the containers' sum.
        floor = 0 if "no-requests" in features else count + len(spec.get("initContainers", []))
        budget = {"cpu": f"{floor * 1400 + rng.randint(1, 900)}m", "memory": f"{floor * 3000 + rng.randint(1, 2000)}Mi"}
        if rng.random() < 0.4:
            del budget[rng.choice(["cpu", "memory"])]
        spec["resources"] = dict.fromkeys(rng.choice([["requests"], ["limits"], ["requests", "limits"]]), budget)
    return spec


def allocatable(rng: Random, features: set[str]) -> Obj:
    found = {
        "cpu": rng.choice(["2", "4", "4", "8", "16", "32", "1930m", "3920m", "7910m", "15890m"]),
        "memory": rng.choice(["4Gi", "8Gi", "16Gi", "32Gi", "64Gi", "30G", f"{rng.randint(3_000_000, 66_000_000)}Ki"]),
        "pods": rng.choice(["1", "2", "3", "4", "110"]) if "pod-count" in features else "110",
    }
    if "huge" in features:
        found["memory"] = rng.choice(["2Ti", "12Ti", "24Ti", "100Ti", "1Pi", "9007199254740993", "64Pi"])
    if rng.random() < 0.9:
        found[DISK] = rng.choice(["10Gi", "40Gi", "95500736762", "200G"])
    if "extended" in features:
        found |= {name: rng.choice(["0", "2", "4", "8", "8"]) for name in (GPU, DONGLE) if rng.random() < 0.85}
    if "hugepages" in features and rng.random() < 0.85:
        found[HUGE] = rng.choice(["0", "512Mi", "2Gi", "4Gi"])
    return found


def image_sizes(rng: Random) -> dict[str, int]:
    return {image: rng.randint(5 * MIB, rng.choice([200, 900, 3500]) * MIB) for image in IMAGES}
