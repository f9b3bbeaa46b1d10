# `config` is the file after its apiVersion and kind; `profile` is the same for its only profile; `file` is all of it.
# `text` is the policy of each profile, one after another.
- name: no profiles
  config: ""
  text: |
    policy default-scheduler
    extends kube.default
- name: settings of the process change nothing
  config: |
    parallelism: 4
    enableProfiling: yes
    podMaxBackoffSeconds: 20.0
    leaderElection: {leaderElect: false, leaseDuration: 1m30s, resourceName: lock}
    clientConnection: {qps: 50.5, burst: 100, kubeconfig: ""}
    extenders:
    profiles: [{plugins: {score: {enabled: null}}, pluginConfig: [{name: NodeAffinity, args: null}]}]
  text: |
    policy default-scheduler
    extends kube.default
- name: defaults spelt out are left out
  profile: |
    percentageOfNodesToScore: 0
    plugins:
      multiPoint:
        enabled: [{name: PrioritySort, weight: 0}, {name: VolumeBinding, weight: 0}, {name: TaintToleration, weight: 3}]
    pluginConfig:
    - name: NodeResourcesFit
      args:
        apiVersion: kubescheduler.config.k8s.io/v1
        kind: NodeResourcesFitArgs
        scoringStrategy: {type: LeastAllocated, resources: [{name: memory}, {name: cpu, weight: 1}]}
    - {name: NodeResourcesBalancedAllocation, args: {resources: []}}
    - {name: PodTopologySpread, args: {defaultingType: System}}
    - {name: DefaultPreemption, args: {minCandidateNodesPercentage: 0, minCandidateNodesAbsolute: 5}}
    - {name: VolumeBinding, args: {bindTimeoutSeconds: 60}}
    - {name: DynamicResources, args: {filterTimeout: 10s}}
  text: |
    policy default-scheduler
    extends kube.default
- name: a profile's percentage wins, even when it is 0
  config: |
    percentageOfNodesToScore: 30
    profiles:
    - {schedulerName: shared}
    - {schedulerName: set, percentageOfNodesToScore: 100}
    - {schedulerName: 2nd/try, percentageOfNodesToScore: 0}
  text: |
    policy shared
    extends kube.default

    param scheduler_name: text = "shared"

    set sample = 30%
    policy set
    extends kube.default

    param scheduler_name: text = "set"

    set sample = 100%
    policy _2nd_try
    extends kube.default

    param scheduler_name: text = "2nd/try"
- name: every arg of NodeResourcesFit
  policy_warnings: [unknown-resource] # `if` shows that a keyword is quoted
  profile: |
    pluginConfig:
    - name: NodeResourcesFit
      args:
        ignoredResources: [example.com/seat]
        ignoredResourceGroups: [example.org]
        scoringStrategy:
          type: RequestedToCapacityRatio
          resources: [{name: cpu, weight: 2}, {name: example.com/fpga, weight: 9}, {name: cpu}, {name: if}]
          requestedToCapacityRatio: {shape: [{score: 2}, {utilization: 80, score: 9}]}
  text: |
    policy default-scheduler
    extends kube.default

    set strategy = "requested_to_capacity_ratio"
    set weights = {cpu: 3, "example.com/fpga": 9, if: 1}
    set shape = [{utilization: 0, score: 2}, {utilization: 80, score: 9}]
    set ignored_resources = ["example.com/seat"]
    set ignored_groups = ["example.org"]
- name: balance and pod affinity
  profile: |
    pluginConfig:
    - {name: NodeResourcesBalancedAllocation, args: {resources: [{name: memory}, {name: cpu}]}}
    - {name: InterPodAffinity, args: {hardPodAffinityWeight: 0, ignorePreferredTermsOfExistingPods: true}}
  text: |
    policy default-scheduler
    extends kube.default

    set hard_affinity_weight = 0
    set ignore_existing_preferences = true
    set balanced_resources = ["memory", "cpu"]
- name: added affinity
  profile: |
    pluginConfig:
    - name: NodeAffinity
      args:
        addedAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions: [{key: pool, operator: Exists}]
            - matchFields: [{key: metadata.name, operator: NotIn, values: [n1]}]
          preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 7, preference: {matchExpressions: [{key: cores, operator: Gt, values: ["8"]}]}}
  text: |
    policy default-scheduler
    extends kube.default

    set added_required = [
      {labels: [{key: "pool", operator: "Exists", values: []}], fields: [], weight: 0},
      {labels: [], fields: [{key: "metadata.name", operator: "NotIn", values: ["n1"]}], weight: 0},
    ]
    set added_preferred = [
      {labels: [{key: "cores", operator: "Gt", values: ["8"]}], fields: [], weight: 7},
    ]
- name: empty lists differ from absent ones
  profile: |
    pluginConfig:
    - {name: NodeAffinity, args: {addedAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {}}}}
    - {name: PodTopologySpread, args: {defaultingType: List}}
  text: |
    policy default-scheduler
    extends kube.default

    set added_required = []
    set default_constraints = []
- name: default constraints
  profile: |
    pluginConfig:
    - name: PodTopologySpread
      args:
        defaultingType: List
        defaultConstraints:
        - {topologyKey: rack, maxSkew: 2, whenUnsatisfiable: DoNotSchedule, minDomains: 3, nodeTaintsPolicy: Honor}
        - {topologyKey: rack, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway}
  text: |
    policy default-scheduler
    extends kube.default

    set default_constraints = [
      {key: "rack", max_skew: 2, hard: true, min_domains: 3, node_taints_policy: "Honor"},
      {key: "rack", max_skew: 1, hard: false},
    ]
- name: a weight left out is 1
  profile: |
    plugins:
      multiPoint: {enabled: [{name: ImageLocality, weight: 4}, {name: NodeAffinity}]}
      score: {enabled: [{name: TaintToleration}, {name: NodeAffinity, weight: 6}]}
  text: |
    policy default-scheduler
    extends kube.default

    override score TaintToleration { weight: 1 }
    override score NodeAffinity { weight: 6 }
    override score ImageLocality { weight: 4 }
- name: the heaviest weight
  profile: "plugins: {score: {enabled: [{name: ImageLocality, weight: 1000000}]}}"
  text: |
    policy default-scheduler
    extends kube.default

    override score ImageLocality { weight: 1000000 }
- name: disabling a filter keeps the preFilter
  profile: "plugins: {filter: {disabled: [{name: NodeAffinity}]}}"
  text: |
    policy default-scheduler
    extends kube.default

    drop filter NodeAffinity
- name: disabling a preFilter keeps the filter
  profile: "plugins: {preFilter: {disabled: [{name: NodeAffinity}]}}"
  text: |
    policy default-scheduler
    extends kube.default

    drop filter NodeNamesConflict
    drop filter NodeNames
- name: multiPoint disables every point, and the args go too
  profile: |
    plugins: {multiPoint: {disabled: [{name: InterPodAffinity}, {name: VolumeZone}]}}
    pluginConfig: [{name: InterPodAffinity, args: {hardPodAffinityWeight: 9}}]
  text: |
    policy default-scheduler
    extends kube.default

    drop filter VolumesExist
    drop filter VolumeZone
    drop filter InterPodAffinity
    drop score InterPodAffinity
- name: no postFilter
  profile: "plugins: {postFilter: {disabled: [{name: '*'}]}}"
  text: |
    policy default-scheduler
    extends kube.default

    drop note Deallocation
    drop note DynamicResources
    drop preempt
- name: a few plugins are extended one by one
  profile: |
    plugins:
      multiPoint:
        disabled: [{name: "*"}]
        enabled: [{name: PrioritySort}, {name: DefaultBinder}, {name: NodeResourcesFit, weight: 5}, {name: NodePorts}]
    pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated}}}]
  text: |
    policy default-scheduler
    extends kube.fit, kube.ports, kube.search, kube.queue

    set strategy = "most_allocated"

    override score NodeResourcesFit { weight: 5 }
- name: with no score the first node that fits is taken
  profile: |
    plugins:
      multiPoint: {disabled: [{name: "*"}], enabled: [{name: PrioritySort}, {name: DefaultBinder}, {name: NodePorts}]}
  text: |
    policy default-scheduler
    extends kube.ports, kube.search, kube.queue

    override search { find: 1 }
- name: filters that are named run first
  profile: "plugins: {filter: {enabled: [{name: PodTopologySpread}, {name: NodePorts}, {name: NodeUnschedulable}]}}"
  text: |
    policy default-scheduler
    extends kube.scheduling_gates, kube.spread, kube.ports, kube.default
- name: a filter that is disabled and enabled again runs last
  profile: "plugins: {filter: {disabled: [{name: PodTopologySpread}], enabled: [{name: PodTopologySpread}]}}"
  text: |
    policy default-scheduler
    extends kube.scheduling_gates, kube.unschedulable, kube.taints, kube.node_affinity, kube.ports
    extends kube.fit, kube.volume_restrictions, kube.volume_limits, kube.volume_binding
    extends kube.volume_zone, kube.pod_affinity, kube.dynamic_resources, kube.declared_features
    extends kube.default
- name: a filter without the preFilter that it needs
  profile: "plugins: {preFilter: {disabled: [{name: NodePorts}]}}"
  text: |
    policy default-scheduler
    extends kube.default

    note NodePorts {
      text: "the filter of NodePorts without its preFilter, which is an error in kube-scheduler"
      level: "not_evaluated"
    }
- name: other plugins are named, unless they only bind
  profile: |
    plugins:
      multiPoint: {enabled: [{name: Coscheduling}]}
      queueSort: {enabled: [{name: Coscheduling}], disabled: [{name: "*"}]}
      score: {enabled: [{name: MyNodeAffinity, weight: 2}]}
      postBind: {enabled: [{name: Audit}]}
    pluginConfig: [{name: Coscheduling, args: {permitWaitingTimeSeconds: 10}}]
  text: |
    policy default-scheduler
    extends kube.default

    note Coscheduling {
      text: "the plugin Coscheduling (gang scheduling)"
      level: "not_evaluated"
    }

    note MyNodeAffinity {
      text: "the plugin MyNodeAffinity (not a known plugin)"
      level: "not_evaluated"
    }
- name: a user's string stays text
  profile: |
    schedulerName: "a\ndrop preempt"
    plugins: {filter: {enabled: [{name: "x\" }\n\\ \u202e"}, {name: VolumeClaims}]}}
  text: |
    policy a_drop_preempt
    extends kube.default

    param scheduler_name: text = "a\ndrop preempt"

    note x_______ {
      text: "the plugin x\" }\n\\ \u202e (not a known plugin)"
      level: "not_evaluated"
    }

    note VolumeClaims2 {
      text: "the plugin VolumeClaims (not a known plugin)"
      level: "not_evaluated"
    }
- name: extenders
  config: |
    extenders:
    - {urlPrefix: "http://rank.example", prioritizeVerb: rank, weight: 2, httpTimeout: 5s}
    - urlPrefix: http://seats.example
      filterVerb: filter
      managedResources: [{name: example.com/seat, ignoredByScheduler: true}]
    - {urlPrefix: "http://bind.example", bindVerb: bind}
  text: |
    policy default-scheduler
    extends kube.default

    set ignored_resources = ["example.com/seat"]

    note Extender {
      text: "the extender at http://rank.example (scoring)"
      level: "not_evaluated"
    }

    note Extender2 {
      when: any(pod.requests[r] > 0 for r in ["example.com/seat"])
      text: "the extender at http://seats.example (filtering)"
      level: "not_evaluated"
    }
- name: a filter that runs after the default ones needs no list of them
  profile: "plugins: {multiPoint: {enabled: [{name: LoadAwareScheduling}]}}"
  text: |
    policy default-scheduler
    extends kube.default, koord.heat, koord.room

    use kube.version
    set version = "1.35"
- name: a threshold with no value is 0, and still replaces the default ones
  profile: |
    plugins: {multiPoint: {enabled: [{name: LoadAwareScheduling}]}}
    pluginConfig: [{name: LoadAwareScheduling, args: {usageThresholds: {cpu: null, memory: null}}}]
  text: |
    policy default-scheduler
    extends kube.default, koord.heat, koord.room

    use kube.version
    set version = "1.35"

    set usage_thresholds = {cpu: 0%, memory: 0%}
- name: a ConfigMap in a list, among other documents
  file: |
    kind: ServiceAccount
    ---
    kind: List
    items:
    - kind: ConfigMap
      data:
        start.sh: "exec: [not yaml"
        anything: '{"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration",
          "profiles": [{"schedulerName": "held"}]}'
  text: |
    policy held
    extends kube.default

    param scheduler_name: text = "held"
- name: a plugin whose data is not in the config points to its shipped policy
  profile: |
    plugins: {score: {enabled: [{name: Dynamic, weight: 3}]}}
  text: |
    policy default-scheduler
    extends kube.default

    note Dynamic {
      text: "the plugin Dynamic (filtering and scoring by Crane's readings; the shipped policy crane.dynamic models it)"
      level: "not_evaluated"
    }
