# `is` gives millicores and bytes. `evicts` gives each rule's release, then its victims.
by usage:
  report: &report {usage: 30, system: 2, dangling: {gone: {uses: 1}, done: {class: batch, uses: 7}}}
  pods: &pods
    measured: {requests: {cpu: 10, memory: 10Gi}, uses: {cpu: 4, memory: 4Gi}}
    unmeasured: {class: mid, requests: {cpu: 8, memory: 8Gi}}
    exclusive: {qos: LSE, requests: {cpu: 6, memory: 6Gi}, uses: {cpu: 1, memory: 1Gi}}
    free: {class: free, requests: 20, uses: 9}
  is: {batch-cpu: 39000, batch-memory: 55834574848}
  says: [batch-cpu dips by 8 cpu, "n: batch-memory dips by 8Gi, chiefly for default/unmeasured, which has no metrics"]
by the larger, where an unmeasured pod costs nothing:
  {set: {cpu_calculation: maxUsageRequest}, report: *report, pods: *pods, is: {batch-cpu: 41000}}
by request, which for cpu means usage:
  slo: {colocation: {enable: true, cpuCalculatePolicy: request, memoryCalculatePolicy: request}}
  report: *report
  pods: *pods
  is: {batch-cpu: 39000, batch-memory: 44023414784, be-cpu-budget: null}
an init container counts: {pods: {a: {requests: 1, init: 5}}, is: {batch-cpu: 55000}}
shares are taken in doubles:
  {set: {cpu_reclaim: 71%, mid_mode: static, mid_static_cpu: 29%}, is: {batch-cpu: 71001, mid-cpu: 28999}}
the dip stops at the floor: {pods: {a: {requests: 90}}, is: {batch-cpu: 0}, says: [dips by 60 cpu]}

# Overrides.
the first node config that matches:
  slo: &pools
    colocation:
      enable: true
      memoryReclaimThresholdPercent: 25
      nodeConfigs:
      - {nodeSelector: {matchLabels: {pool: other}}, cpuReclaimThresholdPercent: 10}
      - {nodeSelector: {matchLabels: {pool: big}}, cpuReclaimThresholdPercent: 75}
      - {nodeSelector: {matchLabels: {pool: big}}, memoryReclaimThresholdPercent: 50}
  node: {labels: {pool: big}}
  is: {batch-cpu: 75000, batch-memory: 26843545600}
a node config with minutes, and a share over 100%:
  slo:
    colocation:
      {enable: true, nodeConfigs: [{nodeSelector: {}, degradeTimeMinutes: 200, cpuReclaimThresholdPercent: 150}]}
  report: {age: 9000}
  is: {batch-cpu: 150000}
the annotation over a node config:
  slo: *pools
  node: {labels: {pool: big}, annotations: &half {node.koordinator.sh/colocation-strategy: {cpuReclaimThresholdPercent: 50}}}
  is: {batch-cpu: 50000, batch-memory: 26843545600}
a ratio label over that, truncated:
  {node: {labels: {node.koordinator.sh/cpu-reclaim-ratio: "0.29"}, annotations: *half}, is: {batch-cpu: 28000}}
overlapping and reversed cpu ranges:
  node: {annotations: {node.koordinator.sh/reservation: {resources: {cpu: 50}, reservedCPUs: "0-3,2-5,3,9-7,11"}}}
  is: {batch-cpu: 53000, be-cpu-budget: 58000}
normalization, then third parties:
  node:
    annotations:
      node.koordinator.sh/cpu-normalization-ratio: "1.5"
      node.koordinator.sh/thirdPartyAllocations:
        allocations: [{priority: koord-batch, resources: {kubernetes.io/batch-cpu: 1000}}]
  is: {batch-cpu: 89000}
everything malformed:
  node:
    labels: {node.koordinator.sh/cpu-reclaim-ratio: most}
    annotations:
      node.koordinator.sh/colocation-strategy: {cpuReclaimThresholdPercent: 10, enable: "no"}
      node.koordinator.sh/reservation: {resources: {memory: 1Gi}, reservedCPUs: "0, 1"}
      node.koordinator.sh/cpu-normalization-ratio: "-2"
      node.koordinator.sh/thirdPartyAllocations: "{"
  is: {batch-cpu: 60000, batch-memory: 69793218560}
  says:
  - "n: malformed, and so ignored: node.koordinator.sh/colocation-strategy, node.koordinator.sh/reservation, node.koordinator.sh/cpu-reclaim-ratio"
  - "n: malformed, and so ignored: node.koordinator.sh/cpu-normalization-ratio"
  - "n: malformed, and so ignored: node.koordinator.sh/thirdPartyAllocations"

# Withdrawal, and what is not known.
a report at the age limit: {report: {age: 900}, is: {batch-cpu: 60000}}
a report past it:
  report: {age: 901}
  is: &withdrawn {batch-cpu: null, batch-memory: null, mid-cpu: null, be-cpu-budget: null}
  says: [withdrawn, &unobserved "not_evaluated: n: the best-effort budget and evictions"]
no report: {report: null, is: *withdrawn, says: [no NodeMetric has reported, *unobserved]}
an empty report: {report: {usage: null}, is: *withdrawn, says: [stay as they are, *unobserved]}
a node cannot enable what the cluster has not:
  slo: {colocation: {}}
  node: {annotations: {node.koordinator.sh/colocation-strategy: {enable: true}}}
  is: *withdrawn
  says: [colocation is not enabled]
no memory reading:
  report: {usage: {cpu: 1}, system: {cpu: 1}}
  says: ["not_evaluated: n: memory evictions", "not_evaluated: n: system usage"]
no capacity: {node: {cpu: 0}, is: {batch-cpu: 0}, says: ["n: status.capacity lacks"]}

# A prod pod of 10 cores starts beside six batch pods.
at 20 s:
  slo: &story
    colocation: {enable: true}
    resource-threshold: &thresholds
      clusterStrategy:
        {enable: true, cpuEvictPolicy: evictByAllocatable,
         cpuEvictBESatisfactionLowerPercent: 60, cpuEvictBESatisfactionUpperPercent: 80}
  node: &dipped {cpu: 32, allocatable: {batch-cpu: 2000}}
  report: &early {usage: 18.6, system: 2}
  pods: &pulling
    db: &db {requests: 8, uses: 5.2}
    big: &big {requests: 10, bound: 20, phase: Pending}
    b1: &be {class: batch, qos: BE, requests: {batch-cpu: 2000}, uses: 1.9}
    b2: *be
    b3: *be
    b4: *be
    b5: *be
    b6: *be
  is: {batch-cpu: 2000}
  evicts: {BECPUEvict: [7600, b1, b2, b3, b4]}
  says: ["n: batch-cpu dips by 10 cpu, chiefly for default/big, which has no metrics yet", "notes: offline"]
at 41 s:
  {slo: *story, node: *dipped, report: *early, pods: {db: *db, big: *big, b5: *be, b6: *be}, evicts: {BECPUEvict: [1200, b5]}}
at 20 s with warm-up, under the config's names:
  slo: &warm
    colocation: {enable: true, podWarmupDurationSeconds: 300, podWarmupReclaimPercent: 30}
    resource-threshold: *thresholds
  node: &warmed {cpu: 32, allocatable: {batch-cpu: 9000}}
  report: *early
  pods: *pulling
  is: {batch-cpu: 9000}
  says: [&simulated "simulation_only: n: Koordinator has no warm-up"]
a weight of 48% still evicts:
  slo: *story
  set: {warmup_weight: 48%}
  node: {cpu: 32, allocatable: {batch-cpu: 7200}}
  report: *early
  pods: *pulling
  is: {batch-cpu: 7200}
  evicts: {BECPUEvict: [2400, b1, b2]}
  says: [*simulated]
a weight of 0 ignores the pod, yet eviction goes by what is published:
  slo: *story
  set: {warmup_weight: 0%}
  node: *dipped
  report: *early
  pods: *pulling
  is: {batch-cpu: 12000}
  evicts: {BECPUEvict: [7600, b1, b2, b3, b4]}
  says: [*simulated, goes by the published]
at 20 s in real time:
  slo: *story
  set: {evict_by: realtime}
  node: *dipped
  report: *early
  pods: *pulling
  is: {batch-cpu: 2000}
  says: [&realtime "simulation_only: Koordinator cannot evict by the real-time"]
at 80 s:
  {slo: *story, node: *warmed, report: *early, pods: &started {db: *db, big: {requests: 10, bound: 80, uses: 1}}, is: {batch-cpu: 11000}}
at 80 s with warm-up:
  {slo: *warm, node: *warmed, report: *early, pods: *started, is: {batch-cpu: 8300}, says: [*simulated, is warming up]}
the real-time limit holds nothing back for warm-up:
  slo: *warm
  set: {evict_by: realtime}
  node: *warmed
  report: *early
  pods: {<<: *started, b: {<<: *be, requests: {batch-cpu: 22000}, uses: 11}}
  evicts: {BECPUEvict: [6600, b]}
  says: [*simulated, *realtime]
warm-up ends at its duration:
  slo: *warm
  node: *warmed
  report: *early
  pods: {db: *db, big: {requests: 10, bound: 300, uses: 1}}
  is: {batch-cpu: 11000}
  says: [*simulated]

# Evictions.
by the real limit, lowest priority and then busiest first:
  set: &bounds {satisfaction_lower: 60%, satisfaction_upper: 80%}
  report: {usage: 70}
  pods:
    prod: {requests: 60, uses: 60}
    calm: {<<: *be, priority: 5500, requests: {batch-cpu: 5000}, uses: 3}
    busy: {<<: *be, priority: 5500, requests: {batch-cpu: 5000}, uses: 6}
    low: {<<: *be, priority: 5000, requests: {batch-cpu: 2500}, uses: 1}
  is: {be-cpu-budget: 5000}
  evicts: {BECPUEvict: [5000, low, busy]}
an unmeasured best-effort pod:
  {set: *bounds, pods: {a: {class: batch, qos: BE}}, says: ["not_evaluated: n: the cpu usage of default/a"]}
memory, sparing pods by their annotation:
  report: {usage: {cpu: 1, memory: 70Gi}}
  pods:
    spared: {<<: *be, uses: {memory: 9Gi}, annotations: {koordinator.sh/eviction-policy: [BECPUEvict]}}
    broken: {<<: *be, uses: {memory: 9Gi}, annotations: {koordinator.sh/eviction-policy: BEMemoryEvict}}
    a: {class: batch, qos: BE}
    b: {class: batch, qos: BE}
    small: {<<: *be, uses: {memory: 1Gi}}
  evicts: {BEMemoryEvict: [2147483648, small, b, a]}
  says: ["n: never evicted, since koordinator.sh/eviction-policy is malformed: default/broken"]
nothing to evict: {report: {usage: {cpu: 1, memory: 70Gi}}, evicts: {BEMemoryEvict: [2147483648]}}

# Blocks of one's own.
warm-up and memory eviction:
  policy: |
    policy colocation
    param warmup: duration = 5min
    param held_back: percent = 30%
    let charge(p) =
      let used = p.usage.cpu ?? 0;
      if p.usage.cpu is missing or (node.measured_at ?? now) - p.bound_at < warmup
      then used + max(0, p.requests.cpu - used) * number(held_back) div 100
      else used
    capacity "kubernetes.io/batch-cpu" {
      value: max(0, trunc(node.capacity.cpu * 60%) - sum(charge(p) for p in node.pods if p.priority >= 9000))
    }
    evict BatchMemory {
      when: node.usage.memory / node.capacity.memory >= 70%
      if_missing: "skip"
      release: node.usage.memory - trunc(node.capacity.memory * 68%)
      candidates: [p for p in node.pods if p.priority < 6000]
      order_by: [victim.priority, desc(victim.usage.memory)]
      frees: victim.usage.memory ?? 0
    }
  node: {memory: 1000}
  report: {usage: {cpu: 1, memory: 800}}
  pods:
    warming: {priority: 9000, requests: 11, uses: 1, bound: 100}
    unmeasured: {priority: 5000}
    small: {priority: 5000, uses: {memory: 20}}
    large: {priority: 5000, uses: {memory: 100}}
  is: {batch-cpu: 56000}
  evicts: {BatchMemory: [120, large, small]}
derived is what was computed, not what is published:
  policy: |
    capacity "kubernetes.io/batch-cpu" { value: node.capacity.cpu div 2 }
    capacity rest { value: node.capacity.cpu - node.derived["kubernetes.io/batch-cpu"] - 1cpu }
    capacity unread { value: node.usage["example.com/gpu"] }
    capacity follows { value: node.derived["unread"] + 1 }
  node: *dipped
  is: {batch-cpu: 16000, rest: 15000, unread: null, follows: null}
a fault gives no figure:
  {policy: "capacity each { value: 10 div node.pod_count }", is: {each: null}, warnings: [arithmetic]}
