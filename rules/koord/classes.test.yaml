policy: koord.batch
cases:
  - name: only prod and mid pods are charged
    nodes:
      plain: &node {allocatable: {cpu: 10}, report: {usage: {cpu: 0}}, pods: {a: {requests: {cpu: 1}}}}
      mid-priority: {<<: *node, pods: {b: {requests: {cpu: 1}, priority: 7000}}}
      batch-priority: {<<: *node, pods: {c: {requests: {cpu: 1}, priority: 5999}}}
      best-effort: {<<: *node, pods: {d: {requests: {cpu: 1}, labels: {koordinator.sh/qosClass: BE}}}}
      odd-label: {<<: *node, pods: {e: {requests: {cpu: 1}, priority: 5999, labels: {koordinator.sh/priority-class: x}}}}
    expect:
      capacity:
        plain: {kubernetes.io/batch-cpu: 5cpu}
        mid-priority: {kubernetes.io/batch-cpu: 5cpu}
        batch-priority: {kubernetes.io/batch-cpu: 6cpu}
        best-effort: {kubernetes.io/batch-cpu: 6cpu}
        odd-label: {kubernetes.io/batch-cpu: 5cpu}
