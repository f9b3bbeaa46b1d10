"""A connection to the API server, with the credentials that kubectl would use."""

import os
import ssl
from pathlib import Path
from typing import Any

import httpx2
import msgspec
import yaml
from lightkube.config.client_adapter import ConnectionParams
from lightkube.config.kubeconfig import DEFAULT_KUBECONFIG, KubeConfig, SingleConfig
from lightkube.config.models import Cluster, Context, User
from lightkube.exceptions import ConfigError

from ...core.diagnostics import fail, quoted, suggest

Files = dict[Path, Any]  # the first to give a thing wins

_ADVICE = "give a kubeconfig with `--kubeconfig`, or run it in a pod that has a service account"
_PATHS = ("certificate-authority", "client-certificate", "client-key", "tokenFile")
_UNSUPPORTED = ("as", "as-uid", "as-groups", "as-user-extra", "tls-server-name")  # the library would drop them


def connect(kubeconfig: str | None, context: str | None) -> httpx2.Client:
    try:
        files = _files(kubeconfig)
        chosen, proxy = _chosen(files, context) if files or context else (_in_pod(), None)
        parameters = ConnectionParams(proxy=proxy).httpx_params(chosen)
        parameters["verify"].verify_flags &= ~ssl.VERIFY_X509_STRICT  # Python 3.13 refuses CAs that kubectl accepts
        return httpx2.Client(**parameters)
    except KeyError as error:
        raise fail("unreadable", f"cannot use the kubeconfig: it lacks `{error.args[0]}`", help=_ADVICE) from None
    except (yaml.YAMLError, msgspec.ValidationError, AttributeError, TypeError, UnicodeError):  # they may quote a token
        message = "cannot use the kubeconfig: it is malformed"
        raise fail("unreadable", message, help="see `kubectl config view`") from None
    except (ConfigError, OSError, ValueError, httpx2.InvalidURL) as error:
        raise fail("unreadable", f"cannot log in to a cluster: {error}", help=_ADVICE) from None


def _files(kubeconfig: str | None) -> Files:
    named = [kubeconfig] if kubeconfig else (os.environ.get("KUBECONFIG") or DEFAULT_KUBECONFIG).split(os.pathsep)
    paths = (Path(name).expanduser().absolute() for name in named if name)
    return {path: yaml.safe_load(path.read_bytes()) or {} for path in paths if kubeconfig or path.is_file()}


def _in_pod() -> SingleConfig:
    if "KUBERNETES_SERVICE_HOST" not in os.environ or not (chosen := KubeConfig.from_service_account().get()):
        raise ConfigError("there is no kubeconfig")
    return chosen


def _chosen(files: Files, context: str | None) -> tuple[SingleConfig, str | None]:
    """With its proxy."""
    contexts = _entries(files, "context")
    name = context or next(filter(None, (each.get("current-context") for each in files.values())), "")
    if name not in contexts:
        problem = f"the kubeconfig has no context `{name}`" if name else "the kubeconfig has no current context"
        raise fail("unknown-name", problem, help=suggest(name, contexts) or "name one with `--context`")
    names = msgspec.convert(contexts[name], Context)
    cluster, user = _entries(files, "cluster")[names.cluster], _entries(files, "user")[names.user] if names.user else {}
    if unsupported := [key for key in _UNSUPPORTED if cluster.get(key) or user.get(key)]:
        raise ConfigError(f"`serve` does not support {quoted(unsupported)} in a kubeconfig")
    if not cluster.get("server"):
        raise KeyError("server")
    login = msgspec.convert(user, User)
    if login.exec and login.exec.apiVersion.endswith("/v1"):  # the library knows only the older name for this form
        login.exec.apiVersion += "beta1"
    return SingleConfig(name, names, msgspec.convert(cluster, Cluster), login), cluster.get("proxy-url") or None


def _entries(files: Files, section: str) -> dict[str, dict[str, Any]]:
    """By name. A relative path starts from the file that has it."""
    found: dict[str, dict[str, Any]] = {}
    for path, written in files.items():
        for each in written.get(f"{section}s") or ():
            entry = each.get(section) or {}
            entry = entry | {key: str(path.parent / entry[key]) for key in _PATHS if entry.get(key)}
            if os.sep in (plugin := entry.get("exec") or {}).get("command", ""):
                entry["exec"] = plugin | {"command": str(path.parent / plugin["command"])}
            found.setdefault(each["name"], entry)
    return found
