"""Installs a scheduler's custom resource definitions, which come from its own repository."""

import time
from pathlib import Path

import yaml

from .api import Api, ApiError
from .common import wait_for


def install_crds(api: Api, folder: Path) -> None:
    for path in sorted(folder.glob("*.yaml")):
        crd = yaml.safe_load(path.read_text())
        api.call("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", crd)
        spec = crd["spec"]
        listing = f"/apis/{spec['group']}/{spec['versions'][0]['name']}/{spec['names']['plural']}"
        wait_for(listing, lambda listing=listing: _is_served(api, listing))
    time.sleep(5)  # the API server delays each create for that long after a CRD is established


def _is_served(api: Api, path: str) -> bool:
    try:
        return bool(api.text("GET", path))
    except ApiError:
        return False
