weights divide the cluster, and the lower share goes first:
  nodes: &one {a: {}}
  queues: {q: {weight: 3}, r: {weight: 1}}
  groups: &two {g: {queue: q}, h: {queue: r}}
  pods: {g: {times: 4, group: g, cpu: 2}, h: {times: 2, group: h, cpu: 2}}
  outcomes: {g-0: bind a, h-0: bind a, g-1: bind a, g-2: bind a, g-3: unschedulable, h-1: unschedulable}
  says: {g-3: "queue q has 6 cpu of its 6 cpu, and this needs 2 cpu"}
what one queue does not want goes to the others:
  nodes: *one
  queues: {q: {}, r: {}}
  groups: *two
  pods: {g: {group: g, cpu: 7}, h: {group: h, cpu: 1}}
  outcomes: {g: bind a, h: bind a}
capability caps a queue:
  nodes: {a: {gpu: 40}}
  queues: {q: {capability: {gpu: 32}}}
  groups: {g: {queue: q}}
  pods: {running: {at: a, group: g, gpu: 30}, p: {group: g, gpu: 8}}
  says: {p: "queue q has 30 of its 32 GPUs, and this needs 8"}
a capability of pods refuses no task:
  nodes: *one
  queues: {q: {capability: {pods: 1}}}
  groups: {g: {queue: q, minResources: {pods: 2}}}
  pods: {g: {times: 2, group: g, cpu: 1}}
  outcomes: {g-0: bind a, g-1: bind a}
a gang is refused in the job's terms:
  nodes: {a: {gpu: 8}}
  queues: {q: {capability: {gpu: 4}}}
  groups: {g: {queue: q, minMember: 3, phase: Inqueue, minResources: {gpu: 6}}}
  pods: {g: {times: 3, group: g, gpu: 2}}
  says: {g-0: &whole "queue q has 0 of its 4 GPUs, and this job needs 6", g-2: *whole}
an idle queue keeps its guarantee:
  nodes: *one
  queues: {q: {}, r: {guarantee: {cpu: 6}}}
  groups: {g: {queue: q}}
  pods: {p: {group: g, cpu: 3}}
  says: {p: "queue q has 0 cpu of its 2 cpu"}
a guarantee beats a weight:
  nodes: *one
  queues: {q: {weight: 100}, r: {guarantee: {cpu: 6}}}
  groups: *two
  pods: {g: {group: g, cpu: 8}, h: {group: h, cpu: 6}}
  outcomes: {g: unschedulable, h: bind a}
an overused queue gets no turn:
  nodes: *one
  queues: {q: {capability: {cpu: 2, pods: 1}}}
  groups: {g: {queue: q}}
  pods: {running: {at: a, group: g, cpu: 2}, p: {group: g, cpu: 1}}
  says: {p: queue q has all that it deserves}
queues go by priority, then age:
  nodes: *one
  queues: {q: {day: 2}, r: {day: 1}, s: {day: 3, priority: 1}}
  groups: {g: {queue: q}, h: {queue: r}, i: {queue: s}}
  pods: {g: {group: g, cpu: 1}, h: {group: h, cpu: 1}, i: {group: i, cpu: 1}}
  outcomes: {i: bind a, h: bind a, g: bind a}
a closed queue takes nothing:
  nodes: *one
  queues: {q: {state: Closed}}
  groups: {g: {queue: q}, h: {queue: q, phase: Running}}
  pods: {g: {group: g, cpu: 1}, h: {group: h, cpu: 1}}
  says: {g: queue q is Closed, h: queue q is Closed}
a queue must exist:
  nodes: *one
  queues: {q: {}}
  groups: {g: {queue: other}}
  pods: {p: {group: g, cpu: 1}}
  says: {p: the queue other does not exist}
enqueue admits up to 1.2 times the cluster:
  nodes: {a: {cpu: 10}}
  groups: &minimums
    g: {day: 1, minResources: {cpu: 8}}
    h: {day: 2, minResources: {cpu: 4}}
    i: {day: 3, minResources: {cpu: 1}}
  pods: &small {g: {group: g, cpu: 1}, h: {group: h, cpu: 1}, i: {group: i, cpu: 1}}
  plugins: [overcommit]
  actions: enqueue, allocate
  outcomes: {i: unschedulable, g: bind a, h: bind a}
  says: {i: the cluster can admit 0}
without enqueue all are admitted:
  nodes: {a: {cpu: 10}}
  groups: *minimums
  pods: *small
  plugins: [overcommit]
  outcomes: {g: bind a, h: bind a, i: bind a}
enqueue counts admitted jobs against the capability:
  nodes: *one
  queues: {q: {capability: {cpu: 4}}}
  groups: {g: {queue: q, phase: Inqueue, minResources: {cpu: 3}}, h: {queue: q, minResources: {cpu: 2}}}
  pods: {p: {group: h, cpu: 1}}
  says: {p: "queue q has 3 cpu of its 4 cpu, and this needs 2 cpu"}
a tier that admits ends the vote:
  nodes: *one
  queues: {q: {capability: {cpu: 1}}}
  groups: {g: {queue: q, minResources: {cpu: 2}}}
  pods: {p: {group: g, cpu: 1}}
  config: {actions: "enqueue, allocate", tiers: [{plugins: [{name: overcommit}]}, {plugins: [{name: proportion}]}]}
  outcomes: {p: bind a}
what is not modelled is named:
  nodes: *one
  pods: {p: {cpu: 1}}
  plugins: [deviceshare]
  actions: allocate, shuffle, gangreclaim
  shows: ["not evaluated: the action shuffle", the action gangreclaim, the plugin deviceshare]
