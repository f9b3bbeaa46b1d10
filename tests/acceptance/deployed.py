"""Does a kubelet's part for the Deployment that `export` prints. Only paths, ports and the kubeconfig change."""

import http.client
import json
import ssl
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import yaml
from acceptance.serving import serving
from oracle.common import make, of_kind
from oracle.process import LOOPBACK, find_binary, free_ports, running

from support.command import run

DEFAULT_PORT = "8888"


def apply(stage, policy, *flags):
    """Gives the objects, which kubectl has applied."""
    stage.policy.write_text(policy)
    images = ["--image", "example.com/schedpolicy:1", "--scheduler-image", "example.com/kube-scheduler:v1.34.3"]
    exported = run("export", stage.policy, "--to", "extender", *images, *flags)
    assert exported.status == 0, exported.err

    def kubectl(*arguments):
        command = [find_binary("kubectl"), "--kubeconfig", stage.cluster.kubeconfig, *arguments, "-f", "-"]
        subprocess.run(command, input=exported.out, text=True, env={"HOME": str(stage.folder)}, check=True)

    kubectl("apply", "--warnings-as-errors")
    stage.stack.callback(kubectl, "delete", "--ignore-not-found", "--wait=false")
    return list(yaml.safe_load_all(exported.out))


class Replica:
    def __init__(self, stage, objects):
        (deployment,) = of_kind(objects, "Deployment")
        self.stage, self.namespace = stage, deployment["metadata"]["namespace"]
        self.spec, self.root = deployment["spec"]["template"]["spec"], stage.new_folder("replica")
        self.containers = {each["name"]: each for each in self.spec["containers"]}
        self.mounts = {
            each["name"]: each["mountPath"] for own in self.spec["containers"] for each in own["volumeMounts"]
        }
        self.port, self.scheduler_port = free_ports(2)
        self.token = stage.token_of(self.namespace, self.spec["serviceAccountName"])
        self.kubeconfig, self._mounted = stage.kubeconfig(token=self.token), 0
        self.mount()

    def mount(self):
        """Again after a change. Each file lies behind the link `..data`, which is replaced at a stroke."""
        self._mounted += 1
        for volume in self.spec["volumes"]:
            source, folder = volume["configMap"], self._local(self.mounts[volume["name"]])
            data = self.stage.api.get(make("v1", "ConfigMap", source["name"], {"namespace": self.namespace}))["data"]
            for item in source.get("items") or [{"key": key, "path": key} for key in data]:
                file, top = folder / f"..{self._mounted}" / item["path"], Path(item["path"]).parts[0]
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(self._config(data[item["key"]]) if volume["name"] == "scheduler" else data[item["key"]])
                with suppress(FileExistsError):
                    (folder / top).symlink_to(f"..data/{top}")
            (folder / "..next").symlink_to(f"..{self._mounted}")
            (folder / "..next").replace(folder / "..data")

    def serve_command(self):
        """Its arguments, and its folder."""
        program, *arguments = self._command("schedpolicy")
        assert program == "schedpolicy"
        folder = self._local(self.containers["schedpolicy"]["workingDir"])
        return [*arguments, "--port", self.port, "--kubeconfig", self.kubeconfig], folder

    def start(self):
        arguments, folder = self.serve_command()
        self.server = self.stage.stack.enter_context(serving(arguments, self.port, folder, self.token))
        if "kube-scheduler" in self.containers:
            program, *arguments = self._command("kube-scheduler")
            arguments += [f"--bind-address={LOOPBACK}", f"--secure-port={self.scheduler_port}"]
            arguments += [f"--{each}-kubeconfig={self.kubeconfig}" for each in ("authentication", "authorization")]
            self.scheduler = self.stage.stack.enter_context(running(program, arguments, self.root))
        return self

    def failing_probes(self):
        probes = (
            (name, key, own[key]) for name, own in self.containers.items() for key in own if key.endswith("Probe")
        )
        return [f"{name} {key}" for name, key, probe in probes if not self._passes(probe)]

    def _passes(self, probe):
        if "exec" in probe:
            program, *arguments = (each.replace(DEFAULT_PORT, str(self.port)) for each in probe["exec"]["command"])
            assert program == "python"
            return subprocess.run([sys.executable, *arguments], capture_output=True).returncode == 0
        context = ssl.create_default_context()
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE  # as a kubelet's probe has it
        connection = http.client.HTTPSConnection(LOOPBACK, self.scheduler_port, context=context, timeout=30)
        with closing(connection), suppress(ConnectionError):
            connection.request("GET", probe["httpGet"]["path"])
            return connection.getresponse().status == 200
        return False

    def _config(self, text):
        config = yaml.safe_load(text.replace(f"{LOOPBACK}:{DEFAULT_PORT}", f"{LOOPBACK}:{self.port}"))
        assert [each["urlPrefix"] for each in config["extenders"]] == [f"http://{LOOPBACK}:{self.port}"]
        config.setdefault("clientConnection", {})["kubeconfig"] = str(self.kubeconfig)
        return json.dumps(config)

    def _command(self, name):
        words = [each.replace("$$", "$") for each in self.containers[name]["command"] + self.containers[name]["args"]]
        for path in (each["mountPath"] for each in self.containers[name]["volumeMounts"]):
            words = [each.replace(f"={path}/", f"={self._local(path)}/") for each in words]
        return words

    def _local(self, path):
        return self.root / path.lstrip("/")
