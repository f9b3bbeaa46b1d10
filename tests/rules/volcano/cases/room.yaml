room now comes before a better score:
  plugins: [{name: nodeorder, arguments: {leastrequested.weight: 0, balancedresource.weight: 0, mostrequested.weight: 1}}]
  nodes: {a: {}, b: {}}
  pods:
    steady: &steady {at: a, cpu: 4, memory: 2Gi}
    old: &old {at: a, cpu: 2, memory: 12Gi, leaving: true}
    small: &small {at: b, cpu: 1, memory: 2Gi}
    p: {cpu: 1, memory: 4Gi}
  outcomes: {p: bind b}
  explain: default/p --node a
  shows: ["lost by tier: a", "is in tier future, which was not scored", "4Gi <= 2Gi"]
  hides: ["tier (rules", "node.releasing"]
a pipelined pod takes from future idle:
  plugins: [gang]
  nodes: {a: {}}
  pods: {steady: *steady, old: *old, p: {cpu: 1, memory: 4Gi}, q: {cpu: 1, memory: 12Gi}}
  outcomes: {p: pipeline a, q: unschedulable}
  says: {q: Insufficient memory}
  shows: ["waits for terminating pods: default/old"]
a pipelined pod leaves idle alone:
  plugins: []
  nodes: {a: {}}
  pods: {old: {at: a, cpu: 6, leaving: true}, p: {cpu: 4}, q: {cpu: 2}}
  outcomes: {p: pipeline a, q: bind a}
finished pods free their room, and unknown ones do not:
  plugins: []
  nodes: {a: {}, b: {}}
  pods: {lost: {at: a, cpu: 8, phase: Unknown}, done: {at: b, cpu: 8, phase: Succeeded}, p: {cpu: 8}}
  outcomes: {p: bind b}
pods of other schedulers count:
  nodes: {a: {}}
  pods: {other: {at: a, cpu: 8, spec: {schedulerName: default-scheduler}}, p: {cpu: 1}}
  outcomes: {p: unschedulable}
oversubscription adds room:
  nodes: {a: {}, b: {annotations: {volcano.sh/oversubscription-cpu: "2000"}}}
  pods: {p: {cpu: 10}}
  outcomes: {p: bind b}
cpu is compared even if the pod asks for none:
  nodes: {a: {}}
  pods: {over: {at: a, cpu: 9}, p: {memory: 1Gi}}
  says: {p: Insufficient cpu}
a node without pods fits nothing:
  plugins: []
  nodes: {a: {pods: null}}
  pods: {p: {cpu: 1}}
  says: {p: Insufficient pods}
a cordon counts under predicates:
  nodes: &cordoned {a: {spec: {unschedulable: true}}}
  pods: {p: {cpu: 1}}
  outcomes: {p: unschedulable}
a cordon does not count without predicates:
  plugins: [gang]
  nodes: *cordoned
  pods: {p: {cpu: 1}}
  outcomes: {p: bind a}
a nominated node skips the tiers:
  nodes: {a: {}, b: {}}
  pods: {old: {at: a, cpu: 8, leaving: true}, p: {cpu: 1, nominated: a}}
  outcomes: {p: pipeline a}
a full nominated node is passed over:
  nodes: {a: {}, b: {}}
  pods: {big: {at: a, cpu: 8}, p: {cpu: 1, nominated: a}}
  outcomes: {p: bind b}
a nomination holds no room:
  plugins: []
  nodes: {a: {}}
  pods: {p: {cpu: 8, day: 1}, q: {cpu: 8, day: 2, nominated: a}}
  outcomes: {p: bind a, q: unschedulable}
a gang with a pipelined member holds its room:
  nodes: {a: {}, b: {}}
  groups: {g: {minMember: 2}}
  pods: {steady: *steady, old: *old, small: *small, g: {times: 2, group: g, cpu: 1, memory: 12Gi}}
  outcomes: {g-0: hold b, g-1: pipeline a}
  says: {g-0: "gang: 2 of 2 fit, 1 only once pods have terminated"}
a gang of three is undone:
  plugins: [gang]
  nodes: {a: {}, b: {}}
  groups: {g: {minMember: 3}}
  pods: {steady: *steady, old: *old, small: *small, g: {times: 3, group: g, cpu: 1, memory: 12Gi}}
  outcomes: {g-0: unschedulable, g-1: unschedulable, g-2: unschedulable}
  explain: default/g-1
  shows: ["gang: 2 of 3 fit", "g-2 found no node", "it had room on a"]
  hides: [waits for, only candidate, "tiers:"]
