# Each case is a project's `files` (a text, or `-> target` for a link), and `export ARGS --to extender` in it.
# By default it exports p.policy, with both images.
exports: # `explain` must answer in the mounted folder, with the container's arguments, as it does in the project
  a shipped policy:
    args: kube.default --set strategy=most_allocated
    mounted: []
    lacks: [metrics.k8s.io]
  usage:
    files: {p.policy: "extends kube.default\nscore Cool { value: -(node.usage.cpu ?? 0m) / 1cpu }"}
    grants: ["list metrics.k8s.io/nodes", "watch /pods", "patch /pods/status"]
    withholds: ["patch /pods", "watch metrics.k8s.io/nodes", "list metrics.k8s.io/pods", "get /pods"]
  an annotation:
    args: gpu.best_fit
    grants: ["patch /pods"]
  files in other folders:
    args: teams/a/p.policy
    files:
      teams/a/p.policy: "extends \"../../base/p.policy\", \"more/my rules.yaml\"\nuse \"../a/.lib.policy\" as lib\nset most = lib.most"
      teams/a/.lib.policy: "let most = 3"
      teams/a/more/my rules.yaml: "policy: rules\nextends: ../../../base/p.policy\nset: {strategy: most_allocated}"
      base/p.policy: "policy base\nextends kube.default\nparam most: int = 50\nfilter Few { require: node.pod_count < most }"
      base/unused.policy: "let x = 1"
    mounted: [policy/base/p.policy, policy/teams/a/.lib.policy, policy/teams/a/more/my rules.yaml, policy/teams/a/p.policy]
  a link to a file:
    files:
      p.policy: 'extends "./base.policy"'
      base.policy: "-> shared/real.policy"
      shared/real.policy: "policy base\nextends kube.default\nset strategy = \"most_allocated\""
    mounted: [policy/base.policy, policy/p.policy]
  a copy of a shipped folder:
    files:
      p.policy: "policy gke.mine\nextends gke.optimize_utilization"
      optimize_utilization.policy: "policy gke.optimize_utilization\nextends kube.default\ndrop score ImageLocality"
    mounted: [policy/optimize_utilization.policy, policy/p.policy]
  a config goes as its policy alone:
    args: c.yaml
    files:
      c.yaml: |
        apiVersion: kubescheduler.config.k8s.io/v1
        kind: KubeSchedulerConfiguration
        clientConnection: {kubeconfig: /home/me/admin.conf}
        profiles:
        - schedulerName: My_Packer
          pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated}}}]
    has: ["schedulerName: My_Packer", "name: schedpolicy-my-packer-", "--scheduler=My_Packer"]
    lacks: [admin.conf]
  text stays text:
    args: >-
      p.policy --set 'said="$(HOME) $$ --- yes: 1"'
    files:
      p.policy: "\n  # \t---\n\nextends kube.default\nparam said: text = \"\"\nfilter No { require: false, reason: said + \"é\u2028\" }\n\n\n"
    has: ["$$(HOME) $$$$"]
  an input's file:
    args: p.policy --input prices=data/Prices.CSV
    files:
      p.policy: &priced |
        extends kube.default
        input prices: list[{node: text, price: int}]
        score Cheap { value: -sum(p.price for p in prices if p.node == node.name) }
      data/Prices.CSV: "\ufeffnode,price\r\nnode-a,900\r\nnode-b,500\r\n"
    mounted: [inputs/prices.csv, policy/p.policy]
  the project's inputs:
    files:
      p.policy: "extends \"./priced.policy\"\ninput zone: text\nfilter Zone { require: node.name != zone }"
      priced.policy: *priced
      schedpolicy.yaml: "inputs: {prices: prices.json, zone: node-c, unread: other.csv}\nlint: {raw-score: 'off'}"
      prices.json: '[{"node": "node-a", "price": 900}]'
    mounted: [inputs/prices.json, policy/p.policy, policy/priced.policy, schedpolicy.yaml]
    lacks: [raw-score, other.csv]
  inputs from the cluster:
    files:
      p.policy: |
        extends kube.default
        input a: list[{x: int}]? { config_map: "team/limits", key: "a.csv" }
        input b: list[{x: int?}]? { kind: "CostPolicy.example.com" }
        input c: list[{x: int?}]?
        input d: list[{x: int?}]? { kind: "Namespace" }
        filter Any { require: count(a ?? []) + count(b ?? []) + count(c ?? []) + count(d ?? []) < 99 }
      schedpolicy.yaml: "inputs: {c: {kind: ResourceQuota}}"
    grants: ["get /configmaps limits in team", "list example.com/costpolicies", "list /resourcequotas", "watch /namespaces"]
    withholds: ["list /configmaps", "get /configmaps"]
    has: ["kind: ResourceQuota"]
    warns: [costpolicies]
  queries:
    args: trimaran.target_load_packing --prometheus http://localhost:9090
    is_run: false
    has: ["--prometheus=http://localhost:9090"]
    warns: ["`load_watcher` is not bound", "is the pod itself"]
  inputs that are not needed:
    args: p.policy --input a=a.csv --input typo=a.csv
    files: {p.policy: "extends kube.default\ninput a: list[{x: int}]\nmeasure n { value: count(a) }", a.csv: "x\n1"}
    mounted: [policy/p.policy]
    warns: ["no placement reads the input `a`", "`typo` is bound"]
  the scheduler's version:
    args: kube.default --scheduler-image local:5000/kube-scheduler --set version=1.33.6
    has: ["local:5000/kube-scheduler:v1.33.6"]
  the project's version:
    args: kube.default --scheduler-image kube-scheduler
    files: {schedpolicy.yaml: "kubernetes: 1.35"}
    has: ["kube-scheduler:v1.35.0"]
    is_run: false
  an image of another version:
    args: kube.default --scheduler-image kube-scheduler:v1.32.1
    warns: ["of Kubernetes 1.32.1"]
  another namespace and name:
    args: kube.default --namespace 123 --profile "no"
    has: ['resourceNamespace: "123"', 'schedulerName: "no"', "resourceName: schedpolicy-no"]
    lacks: [system-cluster-critical]
  what is overruled:
    files: {p.policy: "extends kube.default\noverride preempt { may_evict: false }"}
    warns: ["warning[overruled]", "p.policy:2"]
  a plugin that is only named:
    files: {p.policy: "extends kube.default\nnote Coscheduling { text: \"a plugin\", level: \"not_evaluated\" }"}
    warns: ["`note Coscheduling` stands for"]

errors:
  what an extender cannot run: {args: volcano.default, status: 1, says: an extender cannot run}
  no image: {args: kube.default --image '', says: needs `--image`}
  no scheduler's image: {args: kube.default --scheduler-image '', says: needs `--scheduler-image`}
  a bad image: {args: "kube.default --image 'a b'", says: no name of an image}
  a bad namespace: {args: kube.default --namespace Team_A, says: no name of a namespace}
  the default scheduler's name: {args: kube.default --profile default-scheduler, says: both would bind}
  another target: {args: kube.default --to kube, says: "`--image` does not go with `--to kube`"}
  a merge: {args: kube.default --merge c.yaml, says: does not go with `--merge`}
  an unbound input: {args: cost.cheapest, says: "--input prices=FILE"}
  a bad input: {args: cost.cheapest --input prices=p.csv, files: {p.csv: "instance_type,price\na,cheap"}, says: "p.csv:2"}
  a query without a server:
    files: {p.policy: "extends kube.default\ninput a: list[{value: float}] { query: \"up\" }\nfilter A { require: count(a) > 0 }"}
    says: give `--prometheus`
  a password: {args: "trimaran.target_load_packing --prometheus http://me:hunter2@localhost", says: has a login, hides: hunter2}
  Secrets:
    files: {p.policy: "extends kube.default\ninput a: list[{x: int?}] { kind: \"Secret\" }\nfilter A { require: count(a) > 0 }"}
    says: cannot read Secrets
  a kind without its group:
    files: {p.policy: "extends kube.default\ninput a: list[{x: int?}] { kind: \"Rack\" }\nfilter A { require: count(a) > 0 }"}
    says: Rack.example.com
  a file that is not the project's:
    files: {p.policy: *priced, schedpolicy.yaml: "inputs: {prices: ../outside.csv}", ../outside.csv: "node,price\nhunter2,1"}
    says: outside the project
    hides: hunter2
  a policy that is not the project's:
    files: {p.policy: 'extends "../outside.policy"', ../outside.policy: "extends kube.default # hunter2"}
    says: outside the project
    hides: hunter2
  an absolute path:
    files: {p.policy: 'extends "HERE/base.policy"', base.policy: extends kube.default}
    says: this path is absolute
  one file by two paths:
    files: {p.policy: 'extends "./a.policy", "./b.policy"', a.policy: extends kube.default, b.policy: "-> a.policy"}
    says: one file has two paths
  a detour:
    files: {p.policy: 'extends "other/../a.policy"', a.policy: extends kube.default, other/x: ""}
    says: holds no file of the policy

merges: # `export kube.default --to extender --merge`, with what the file then holds beside its other extenders
  no profiles:
    config: "leaderElection: {leaderElect: true} # mine"
    holds: {percentageOfNodesToScore: 100}
    serves: default-scheduler
  a profile that samples:
    config: "percentageOfNodesToScore: 100 # mine\nprofiles: [{schedulerName: a, percentageOfNodesToScore: 5}]"
    holds: {profiles: [{schedulerName: a, percentageOfNodesToScore: 100}]}
    serves: a
  other profiles and extenders:
    args: --profile b
    config: |
      profiles: [{schedulerName: a}, {schedulerName: b}] # mine
      extenders:
      - {urlPrefix: "http://127.0.0.1:8888/", filterVerb: filter, bindVerb: bind, ignorable: true}
      - {urlPrefix: "http://127.0.0.1:9999", filterVerb: other}
    holds: {profiles: [{schedulerName: a}, {schedulerName: b, percentageOfNodesToScore: 100}]}
    others: [{urlPrefix: "http://127.0.0.1:9999", filterVerb: other}]
    ignorable: true
    serves: b
