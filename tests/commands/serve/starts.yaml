# `serve` is `run` with these arguments, by default `-p test.policy`. It `fails` with these words, or else starts,
# `says` so, and `warns` with these codes. The file `config` is the stand-in's kubeconfig, with the `user` given.
no policy: {run: --shadow, fails: there is no policy to serve}
a policy that is not there: {run: -p absent.policy, fails: absent.policy}
a mistake in the policy comes before the login:
  files: {test.policy: "policy test\nfilter A { require: nope }", config: "["}
  fails: test.policy:2
a policy on standard input: {run: -p -, fails: can be read only once}
an input from a device: {run: -p test.policy --input a=/dev/null, fails: can be read only once}
an empty scheduler: {run: -p test.policy --scheduler=, fails: "`--scheduler` is empty"}
a dump: {run: -p test.policy -c dump.json, fails: No such option}
a param that is not there: {run: -p kube.default --set nope=1, fails: nope}
a shipped policy: {run: -p kube.default, says: "`kube.default` decides for", warns: []}
a shadow: {run: -p test.policy --shadow, says: shadows `default-scheduler`}
several schedulers: {run: -p test.policy --scheduler b --scheduler a, says: "decides for `a`, `b`"}
a config names its schedulers:
  run: -p scheduler.yaml
  files: &config
    scheduler.yaml:
      apiVersion: kubescheduler.config.k8s.io/v1
      kind: KubeSchedulerConfiguration
      profiles: [{schedulerName: a}, {schedulerName: b}]
  says: "decides for `a`, `b`"
a scheduler that the config lacks: {run: -p scheduler.yaml --scheduler c, files: *config, fails: no profile `c`}
a scheduler that its own config lacks:
  run: -p test.policy --scheduler c --scheduler-config scheduler.yaml
  files: *config
  fails: "`scheduler.yaml` has no profile `c`"
a rule that the scheduler overrules:
  files: {test.policy: "policy test\nextends kube.default\ndrop filter TaintToleration"}
  warns: [overruled]
a scheduler that samples the nodes:
  run: -p kube.default --scheduler a --scheduler-config scheduler.yaml
  files: *config
  warns: [overruled]
a scheduler that offers every node:
  run: -p kube.default --scheduler default-scheduler --scheduler-config scheduler.yaml
  files:
    scheduler.yaml: |
      apiVersion: kubescheduler.config.k8s.io/v1
      kind: KubeSchedulerConfiguration
      percentageOfNodesToScore: 100
      extenders: [{urlPrefix: "http://127.0.0.1:8888", filterVerb: filter, nodeCacheCapable: true}]
  warns: []
gangs: {run: -p volcano.default, fails: extender}
a port in use: {run: -p kube.default --port $PORT, fails: "cannot listen on 127.0.0.1:$PORT: address already in use"}

no kubeconfig: {KUBECONFIG: absent, fails: there is no kubeconfig}
a named kubeconfig that is not there: {run: -p test.policy --kubeconfig absent, fails: absent}
an empty kubeconfig: {files: {config: ""}, fails: no current context}
a kubeconfig that is no YAML: {files: {config: "users: [{token: $TOKEN"}, fails: it is malformed}
a kubeconfig of the wrong form: {files: {config: {users: $TOKEN, clusters: 1, contexts: 1}}, fails: it is malformed}
an unknown context: {run: -p test.policy --context tset, fails: "no context `tset` help: did you mean `test`"}
the first of several kubeconfigs to give a thing wins:
  KUBECONFIG: absent:first::config
  files:
    first:
      current-context: own
      contexts: [{name: own, context: {cluster: test, user: test}}]
      clusters: []
      users: []
  says: &starts decides for
one of several kubeconfigs has only the current context:
  KUBECONFIG: first:config
  files: {first: {current-context: test}}
  says: *starts
one of several kubeconfigs is as kubectl leaves an empty one:
  KUBECONFIG: first:config
  files: {first: {apiVersion: v1, kind: Config, current-context: "", clusters: null, contexts: null, users: null}}
  says: *starts
a context whose cluster is not there:
  files: {config: {current-context: a, contexts: [{name: a, context: {cluster: b, user: c}}], clusters: [], users: []}}
  fails: kubeconfig
an unreachable server:
  files:
    config:
      current-context: a
      contexts: [{name: a, context: {cluster: a, user: a}}]
      clusters: [{name: a, cluster: {server: $UNHEARD}}]
      users: [{name: a, user: {token: $TOKEN}}]
  fails: cannot reach the cluster at $UNHEARD
a wrong token: {user: {token: wrong-$TOKEN}, fails: Unauthorized}
a token with a line break inside: {user: {token: "$TOKEN\nmore"}, fails: the token holds a character}
a token in a file: {user: {tokenFile: token}, files: {token: "$TOKEN\n"}, says: *starts}
an exec plugin:
  user: {exec: {apiVersion: &v1 client.authentication.k8s.io/v1, command: $HERE/plugin, args: [v1, $TOKEN]}}
  says: *starts
an older exec plugin:
  user: {exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: $HERE/plugin, args: [v1beta1, $TOKEN]}}
  says: *starts
an exec plugin with null for its args and env, as kubectl writes them:
  user: {exec: {apiVersion: *v1, command: $HERE/plugin, args: null, env: null, interactiveMode: IfAvailable}}
  files: {plugin: "#!/bin/sh\necho '{\"status\": {\"token\": \"$TOKEN\"}}'"}
  says: *starts
an exec plugin that is not there: {user: {exec: {apiVersion: *v1, command: $HERE/absent}}, fails: absent}
an exec plugin that fails:
  user: {exec: {apiVersion: *v1, command: $HERE/plugin}}
  files: {plugin: "#!/bin/sh\nexit 3"}
  fails: cannot
an exec plugin that prints no JSON:
  user: {exec: {apiVersion: *v1, command: $HERE/plugin}}
  files: {plugin: "#!/bin/sh\necho $TOKEN"}
  fails: exec plugin printed no JSON
an exec plugin that gives no token:
  user: {exec: {apiVersion: *v1, command: $HERE/plugin}}
  files: {plugin: "#!/bin/sh\necho '{}'"}
  fails: exec plugin gave no token
a user who stands in for another: {user: {token: $TOKEN, as: somebody}, fails: does not support `as`}
a cluster without a server:
  files: {config: {current-context: a, contexts: [{name: a, context: {cluster: a}}], clusters: [{name: a, cluster: {}}]}}
  fails: it lacks `server`
a path starts from the kubeconfig that has it:
  KUBECONFIG: own/first:config
  files: {own/first: {users: [{name: test, user: {tokenFile: token}}]}, own/token: $TOKEN}
  says: *starts
no right to list pods: {forbidden: [/api/v1/pods], fails: cannot list pods}
no right to list what the policy does not read:
  forbidden: [/apis/batch/v1/jobs]
  says: *starts

the project gives the policy and its inputs, and never the cluster:
  run: --shadow
  files:
    schedpolicy.yaml: {policy: own.policy, cluster: absent.json, inputs: {most: most.json}}
    most.json: "3"
    own.policy: &limited |
      policy own
      extends kube.default
      input most: int
      filter Few { require: node.pod_count < most, reason: "full" }
  says: "`own` shadows"
  warns: [unused-setting]
an input that is not bound: {files: {test.policy: *limited}, fails: the input `most` is not bound}
an input that the policy lacks: {run: -p kube.default --input most=3.json, warns: [undeclared-input]}
a server for queries that the policy lacks: {run: -p kube.default --prometheus $UNHEARD, warns: [unused-setting]}
a server for queries that is down:
  run: -p test.policy --prometheus $UNHEARD
  files:
    test.policy: |
      policy test
      input heat: list[{node: text, value: float}] { query: "heat" }
      filter Cool { require: count(heat) == 0, reason: "hot" }
  fails: $UNHEARD
an input of Secrets:
  files:
    test.policy: |
      policy test
      input all_of: list[{type: text}] { kind: "Secret" }
      filter None { require: count(all_of) == 0, reason: "some" }
  fails: cannot read Secrets
