"""A throwaway etcd and kube-apiserver on loopback."""

import base64
import http.client
import json
import secrets
import ssl
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from .api import Api, ApiError
from .common import OracleError, wait_for
from .process import LOOPBACK, Child, free_ports, running


@dataclass
class Cluster:
    directory: Path
    kubeconfig: Path
    etcd_port: int
    api: Api
    apiserver: Child
    start_apiserver: Callable[[], tuple[Api, Child]]
    guest_context: str = "guest"  # a user who has only the rights that RBAC grants to `guest`

    def erase(self, key: str) -> None:
        """Remove one etcd key, or all under it if it ends in a slash, skipping finalizers."""
        span = {"key": key, "range_end": key[:-1] + "0"} if key.endswith("/") else {"key": key}
        body = {name: base64.b64encode(f"/registry/{k}".encode()).decode() for name, k in span.items()}
        self._tell_etcd("deleterange", body)

    def compact(self, revision: int) -> None:
        """Forget the history before it."""
        self._tell_etcd("compaction", {"revision": str(revision)})

    @contextmanager
    def without_apiserver(self) -> Iterator[None]:
        """Kill it, and start another on the same port afterwards."""
        self.apiserver.popen.kill()
        self.apiserver.popen.wait()
        try:
            yield
        finally:
            self.api, self.apiserver = self.start_apiserver()

    def _tell_etcd(self, verb: str, body: dict[str, str]) -> None:
        connection = http.client.HTTPConnection(LOOPBACK, self.etcd_port, timeout=60)
        try:
            connection.request("POST", f"/v3/kv/{verb}", json.dumps(body).encode())
            if (status := connection.getresponse().status) != 200:
                raise OracleError(f"etcd answered {status} to {verb} {body}")
        finally:
            connection.close()


def connect_when_up(child: Child, port: int, ca_file: Path, path: str, token: str | None = None) -> Api:
    def attempt() -> Api | None:
        child.check_alive()
        try:
            api = Api(port, ca_file, token)
            api.text("GET", path)
        except (OSError, ssl.SSLError, ApiError):
            return None
        return api

    return wait_for(f"{child.log.stem} to serve {path}", attempt, timeout=120, step=0.1)


@contextmanager
def start_cluster(
    watch_cache: bool = False, rbac: bool = False, plugins: tuple[str, ...] = (), flags: tuple[str, ...] = ()
) -> Iterator[Cluster]:
    """Without the watch cache a freshly started scheduler can never list stale objects."""
    with ExitStack() as stack:
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="oracle-")))
        etcd_port, peer_port, api_port = free_ports(3)
        etcd, peer = f"http://{LOOPBACK}:{etcd_port}", f"http://{LOOPBACK}:{peer_port}"
        server = f"https://{LOOPBACK}:{api_port}"
        token, guest_token = secrets.token_hex(16), secrets.token_hex(16)
        (directory / "tokens.csv").write_text(f"{token},oracle,oracle,system:masters\n{guest_token},guest,guest\n")
        etcd_args = [
            "--data-dir=etcd",
            "--unsafe-no-fsync",  # the data is thrown away
            f"--listen-client-urls={etcd}",
            f"--advertise-client-urls={etcd}",
            f"--listen-peer-urls={peer}",
            f"--initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}",
        ]
        api_args = [
            f"--etcd-servers={etcd}",
            f"--bind-address={LOOPBACK}",
            f"--advertise-address={LOOPBACK}",
            f"--external-hostname={LOOPBACK}",
            f"--secure-port={api_port}",
            "--endpoint-reconciler-type=none",
            "--cert-dir=certs",
            "--token-auth-file=tokens.csv",
            "--anonymous-auth=false",
            f"--authorization-mode={'RBAC' if rbac else 'AlwaysAllow'}",
            f"--service-account-issuer={server}",
            "--service-account-key-file=certs/apiserver.key",
            "--service-account-signing-key-file=certs/apiserver.key",
            "--service-cluster-ip-range=10.96.0.0/16",
            # Both expect a controller manager to follow up, and none runs here.
            "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
            f"--enable-admission-plugins={','.join(plugins)}",
            "--enable-priority-and-fairness=false",
            "--max-requests-inflight=0",
            "--max-mutating-requests-inflight=0",
            "--profiling=false",
            f"--watch-cache={str(watch_cache).lower()}",
            *flags,
        ]
        stack.enter_context(running("etcd", etcd_args, directory))
        ca_file = directory / "certs" / "apiserver.crt"

        def start_apiserver() -> tuple[Api, Child]:
            child = stack.enter_context(
                running("kube-apiserver", api_args, directory, {"GOGC": "400"})
            )  # it is quicker
            return connect_when_up(child, api_port, ca_file, "/readyz", token), child

        kubeconfig = directory / "kubeconfig.json"
        access = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "oracle",
            "clusters": [{"name": "oracle", "cluster": {"server": server, "certificate-authority": str(ca_file)}}],
            "users": [{"name": "oracle", "user": {"token": token}}, {"name": "guest", "user": {"token": guest_token}}],
            "contexts": [
                {"name": user, "context": {"cluster": "oracle", "user": user}} for user in ("oracle", "guest")
            ],
        }
        kubeconfig.write_text(json.dumps(access))
        yield Cluster(directory, kubeconfig, etcd_port, *start_apiserver(), start_apiserver)
