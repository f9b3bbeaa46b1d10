policy: koord.batch
cases:
  - name: capacity is withdrawn after 15 minutes, or with no report
    nodes:
      on-time: {allocatable: {cpu: 10}, report: {usage: {cpu: 0}, age: 15min}}
      late: {allocatable: {cpu: 10}, report: {usage: {cpu: 0}, age: 901s}}
      silent: {allocatable: {cpu: 10}}
    expect:
      capacity:
        on-time: {kubernetes.io/batch-cpu: 6cpu}
        late: {kubernetes.io/batch-cpu: null}
        silent: {kubernetes.io/batch-cpu: null}
  - name: a node's own reservation and ratio count
    nodes:
      kubelet: {capacity: {cpu: 100}, allocatable: {cpu: 98}, report: &idle {usage: {cpu: 0}}}
      listed: {allocatable: {cpu: 100}, report: *idle, annotations: {node.koordinator.sh/reservation: '{"reservedCPUs": "0-3"}'}}
      labelled: {allocatable: {cpu: 100}, report: *idle, labels: {node.koordinator.sh/cpu-reclaim-ratio: 0.29}}
    expect:
      capacity:
        kubelet: {kubernetes.io/batch-cpu: 58cpu}
        listed: {kubernetes.io/batch-cpu: 56cpu}
        labelled: {kubernetes.io/batch-cpu: 28cpu}  # 0.29 * 100 is just under 29
