a gang evicts for all of its pods:
  nodes: &two {a: {cpu: 2}, b: {cpu: 2}}
  classes: &classes {high: {value: 100}}
  groups: {low: {phase: Running}, g: {minMember: 2, priorityClassName: high}}
  pods: &crowded {x: {at: a, group: low, cpu: 2}, y: {at: b, group: low, cpu: 2}, g: {times: 2, group: g, cpu: 2}}
  plugins: &plugins [priority, {name: gang, enablePreemptable: false}, predicates]
  actions: allocate, preempt
  outcomes: {g-0: preempt a, g-1: preempt b}
a gang that would still fall short evicts nothing:
  nodes: *two
  classes: *classes
  groups: {low: {phase: Running}, g: {minMember: 3, priorityClassName: high}}
  pods: {<<: *crowded, g: {times: 3, group: g, cpu: 2}}
  plugins: *plugins
  actions: allocate, preempt
  outcomes: {g-0: unschedulable, g-1: unschedulable, g-2: unschedulable}
what a victim leaves over is not free until it has gone:
  nodes: {a: {cpu: 4}}
  classes: *classes
  groups: {low: {phase: Running}, g: {priorityClassName: high, phase: Inqueue}}
  pods: {x: {at: a, group: low, cpu: 4}, g: {times: 2, group: g, cpu: 1}}
  plugins: *plugins
  actions: preempt, allocate
  outcomes: {g-0: preempt a, g-1: pipeline a}
evicting in vain is said:
  nodes: {a: {cpu: 2, labels: {zone: one}}}
  classes: *classes
  groups: {low: {phase: Running}, g: {priorityClassName: high}}
  pods:
    x: {at: a, group: low, cpu: 2}
    keeper: {at: a, labels: {app: keeper}}
    p:
      group: g
      cpu: 2
      spec:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {app: keeper}}}]
  plugins: *plugins
  actions: allocate, preempt
  outcomes: {p: unschedulable}
  shows: ["it evicts default/x, and still cannot be bound"]
reclaim before allocate keeps a pod from free room:
  nodes: {a: {}}
  queues: &queues {q: {}, r: {}}
  groups: &jobs {old: {queue: q, phase: Running}, g: {queue: r, phase: Inqueue}}
  pods: {x: {at: a, group: old, cpu: 1}, p: {group: g, cpu: 1}}
  plugins: [gang, proportion]
  actions: reclaim, allocate
  says: {p: reclaim runs before allocate and pipelines it}
capacity reclaims down to what a queue deserves:
  nodes: {a: {cpu: 4}}
  queues: {q: {deserved: {cpu: 3}}, r: {deserved: {cpu: 4}}}
  groups: *jobs
  pods: {old-w: {times: 4, at: a, group: old, cpu: 1}, p: {group: g, cpu: 2}}
  plugins: [gang, capacity]
  actions: allocate, reclaim
  outcomes: {p: unschedulable}
  shows: ["reclaim does not help: evicting all that may go is not enough on 1 node"]
a larger capability is offered:
  nodes: {a: {}}
  queues: {q: {capability: {cpu: 2}}}
  groups: {old: {queue: q, phase: Running}, g: {queue: q}}
  pods: {x: {at: a, group: old, cpu: 1}, p: {group: g, cpu: 3}}
  shows: ["the job default/old holds 1 cpu", "capability.cpu: 4 instead of 2 in the Queue q places it on a"]
a parent's capability is offered:
  nodes: {a: {}}
  queues: {root: {}, team: {capability: {cpu: 2}}, q: {parent: team}}
  groups: {g: {queue: q}}
  pods: {p: {group: g, cpu: 3}}
  plugins: [gang, {name: capacity, enableHierarchy: true}]
  shows: ["capability.cpu: 3 instead of 2 in the Queue team"]
deleting an admitted job is offered:
  nodes: {a: {}}
  queues: {default: {}}
  groups: {big: {phase: Inqueue, minMember: 9, minResources: {cpu: 8}}, g: {minResources: {cpu: 1}}}
  pods: {p: {group: g, cpu: 1}}
  shows: [Deleting the PodGroup default/big places it on a]
a smaller guarantee is offered:
  nodes: {a: {}}
  queues: {default: {}, vip: {guarantee: {cpu: 8}}}
  groups: {g: {minResources: {cpu: 3}}}
  pods: {p: {group: g, cpu: 3}}
  shows: ["guarantee.resource.cpu: 5 instead of 8 in the Queue vip"]
opening the queue is offered:
  nodes: {a: {}}
  queues: {q: {state: Closed}}
  groups: {g: {queue: q}}
  pods: {p: {group: g, cpu: 1}}
  shows: ["state: Open instead of Closed in the Queue q"]
a group without pods is offered a fix too:
  nodes: {a: {}}
  queues: {q: {capability: {cpu: 1}}}
  groups: {g: {queue: q, phase: Pending, minResources: {cpu: 2}}}
  explain: podgroup/g
  shows: ["It is admitted with capability.cpu: 2 instead of 1 in the Queue q"]
gated pods are not reserved for:
  nodes: {a: {}}
  queues: {default: {}}
  groups: {big: {phase: Inqueue, minResources: {cpu: 8}}, g: {minResources: {cpu: 1}}}
  pods: {held: {group: big, cpu: 8, spec: {schedulingGates: [{name: example.com/wait}]}}, p: {group: g, cpu: 1}}
  shows: [default/p → a]
