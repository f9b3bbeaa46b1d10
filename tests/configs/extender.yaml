# Policies in which every line that an extender cannot honour says so: `#!` with words of the error, `#?` of the warning.
# The scheduler is the stock one, unless a case gives its profile. Cases marked `exported: quiet` get no warning from
# the second scheduler that `export` configures; the others get the same ones.
only narrows and scores:
  policy: |
    extends kube.default
    set strategy = "best_fit"
    set sample = 100%
    set start = "zero"
    drop score ImageLocality
    filter Few { require: node.pod_count < 5 }
    score Fewest { value: -node.pod_count }
    tiebreak Name { order_by: [desc(node.name)] }
    tier Quiet { require: node.pod_count < 2 }
    tier Rest { require: true }
    measure pods { value: count(cluster.nodes) }
    override wording { no_node: "no room" }
a stock filter that is reworded, or has a further check:
  policy: |
    extends kube.default
    override filter NodeUnschedulable { reason: "node(s) were cordoned" }
    override filter NodeResourcesFit {
      report: "first"
      check Few { when: pod.priority < 1, require: node.pod_count < 5, reason: "node(s) were crowded" }
    }
gangs:
  policy: |
    extends kube.default
    gang { ready: job.tasks.placed >= job.min_member, holds: false } #! cannot run `gang`
shipped gangs:
  policy: |
    extends kube.default
    extends kube.gang #! `gang`, `jobs`
jobs:
  policy: |
    extends kube.default
    override jobs { default_queue: "main" } #! cannot run `jobs`
a queue that admits:
  policy: |
    extends kube.default
    queue Closed { refuse_pod: if pod.priority < 0 then "too low" else missing } #! cannot run `queue Closed`
quotas:
  policy: |
    extends kube.default
    extends koord.quota #! `quota`
Volcano:
  policy: |
    extends volcano.default #! an extender cannot run
    extends volcano.preempt #! an extender cannot run
a tier that waits:
  policy: |
    extends kube.default
    tier Later {
      require: true
      outcome: "pipeline" #! still to be freed
    }
what cannot be read back:
  policy: |
    extends kube.default
    assume Seats { values: [{key: node.name, value: pod.name}] } #! write an `assign`
    override assume VolumeBinding { when: false } #! cannot be read back
    assign seat { value: node.name } #! annotation
    assign row { value: node.name, annotation: "Example.com/Row_1" }
annotations that the API server refuses:
  policy: |
    extends kube.default
    param key: text = "a/b/c" #! no annotation of this name
    assign a { value: "x", annotation: key }
    assign b { value: "x", annotation: "my seat" } #! no annotation of this name
    assign c { value: "x", annotation: "" } #! no annotation of this name
dropped filters and preemption:
  exported: quiet
  policy: |
    extends kube.default
    drop filter TaintToleration #? still runs `filter TaintToleration`
    drop filter NodePorts #? still runs `filter NodePorts`
    drop preempt #? evicts pods
what the scheduler has switched off too:
  profile: {plugins: {multiPoint: {disabled: [{name: NodePorts}, {name: DefaultPreemption}]}}}
  policy: |
    extends kube.default
    drop filter NodePorts
    drop preempt
preemption that the scheduler lacks:
  profile: {plugins: {multiPoint: {disabled: [{name: DefaultPreemption}]}}}
  exported: quiet
  policy: |
    extends kube.default #? evicts no pod
a filter that binding needs:
  policy: |
    extends kube.default
    drop filter VolumeBinding #? still runs `filter VolumeBinding`
    drop filter Ungated #? still runs `filter Ungated`
params of filters:
  exported: quiet
  policy: |
    extends kube.default
    set ignored_resources = ["example.com/seat"] #? its own `filter NodeResourcesFit`
a param that the scheduler would not start with:
  policy: |
    extends kube.default
    set ignored_groups = ["a/b"] #? its own `filter NodeResourcesFit`
changed filters:
  policy: |
    extends kube.default
    override filter NodePorts { when: pod.priority > 0 } #? its own `filter NodePorts`
    override filter NodeUnschedulable { require: true } #? its own `filter NodeUnschedulable`
    drop filter TaintToleration
    filter TaintToleration { require: count(node.taints) < 2 } #? its own `filter TaintToleration`
order, victims and nominees:
  policy: |
    extends kube.default
    override queue PrioritySort { order_by: [pod.name] } #? its own order
    queue Size { order_by: [pod.requests.cpu] } #? its own order
    override preempt { may_evict: victim.priority < 0 } #? its own victims
    override search { nominated_first: false } #? nominated pods
what is not about placing:
  policy: |
    extends kube.default
    capacity "example.com/spare" { value: node.allocatable.cpu } #? does not run `capacity
another Kubernetes:
  policy: |
    extends koord.load_aware #? follows Kubernetes 1.35
