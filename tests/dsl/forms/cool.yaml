policy: cool
extends: [kube.fit, kube.images]
use: {taints: kube.taints}
type:
  Mode: '"soft" | "hard"'
param:
  mode: {type: Mode, default: hard}
  hot: {type: percent, default: 65%, max: 90%}
set:
  strategy: most_allocated
  weights: {cpu: 2, memory: 1}
drop: [score ImageLocality]
let:
  load(n): n.usage.cpu + sum(p.requests.cpu for p in n.pods if p.usage.cpu is missing)
filter:
  NotHot:
    when: mode == "hard"
    require: load(node) / node.allocatable.cpu <= hot
    if_missing: pass
    reason: node(s) were too busy
    check:
      spare:
        for: r
        in: pod.requests
        require: node.requested[r] <= node.allocatable[r] * 90%
        reason: {expression: '"little " + r'}
score:
  Quiet:
    value: count(t for t in node.taints if taints.is_hard(t)) - node.pod_count
    normalize: value - lowest
    weight: 3
override:
  let:
    pod_strategy: if pod.priority > 100 then "best_fit" else strategy
  score:
    NodeResourcesFit: {weight: 2}
tiebreak:
  Large:
    order_by: [desc(node.allocatable.memory), node.name]
