"""A connection to the API server, with the credentials that kubectl would use."""

import os
from collections import ChainMap
from pathlib import Path

import httpx2
import msgspec
import yaml
from lightkube.config.client_adapter import Client, ConnectionParams
from lightkube.config.kubeconfig import DEFAULT_KUBECONFIG, KubeConfig, SingleConfig
from lightkube.exceptions import ConfigError

from ...core.diagnostics import fail, suggest

_ADVICE = "give a kubeconfig with `--kubeconfig`, or run it in a pod that has a service account"


def connect(kubeconfig: str | None, context: str | None) -> httpx2.Client:
    try:
        chosen = _chosen(_files(kubeconfig), context)
        if chosen.user is None:
            raise ConfigError("its context names no user")
        if chosen.user.exec:  # the library knows only the older name, and v1 answers in the same form
            chosen.user.exec.apiVersion = chosen.user.exec.apiVersion.replace("/v1beta1", "/v1").replace(
                "/v1", "/v1beta1"
            )
        if chosen.user.token_file:
            chosen.user.token_file = str(chosen.abs_file(chosen.user.token_file))
        return Client(chosen, ConnectionParams())
    except KeyError as error:
        raise fail("unreadable", f"cannot use the kubeconfig: it lacks `{error.args[0]}`", help=_ADVICE) from None
    except (yaml.YAMLError, msgspec.ValidationError, AttributeError, TypeError, UnicodeError):  # they may quote a token
        raise fail(
            "unreadable", "cannot use the kubeconfig: it is malformed", help="see `kubectl config view`"
        ) from None
    except (ConfigError, OSError, ValueError, httpx2.InvalidURL) as error:
        raise fail("unreadable", f"cannot log in to a cluster: {error}", help=_ADVICE) from None


def _files(kubeconfig: str | None) -> list[KubeConfig]:
    if kubeconfig:
        return [_read(kubeconfig)]
    named = (os.environ.get("KUBECONFIG") or DEFAULT_KUBECONFIG).split(os.pathsep)
    found = [_read(name) for name in named if name and Path(name).expanduser().is_file()]
    if not (found or "KUBERNETES_SERVICE_HOST" in os.environ):
        raise ConfigError("there is no kubeconfig")
    return found or [KubeConfig.from_service_account()]


def _read(name: str) -> KubeConfig:
    """kubectl leaves out what a file lacks, or writes null for it."""
    path = Path(name).expanduser()
    given = yaml.safe_load(path.read_bytes()) or {}
    return KubeConfig.from_dict(given | {key: given.get(key) or [] for key in ("clusters", "contexts", "users")}, path)


def _chosen(files: list[KubeConfig], context: str | None) -> SingleConfig:
    """Of several files, the first to give a thing wins."""
    contexts = ChainMap(*(each.contexts for each in files))
    name = context or next((each.current_context for each in files if each.current_context), "")
    if name not in contexts:
        problem = f"the kubeconfig has no context `{name}`" if name else "the kubeconfig has no current context"
        raise fail("unknown-name", problem, help=suggest(name, contexts) or "name one with `--context`")
    return KubeConfig(
        clusters=dict(ChainMap(*(each.clusters for each in files))),
        users=dict(ChainMap(*(each.users for each in files))),
        contexts=dict(contexts),
        fname=next(each.fname for each in files if name in each.contexts),
    ).get(name)  # type: ignore[return-value]
