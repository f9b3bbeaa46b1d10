policy: volcano.room
cases:
  - name: oversubscribed cpu counts as allocatable
    nodes:
      plain: {allocatable: {cpu: 4, memory: 8Gi}}
      stretched: {allocatable: {cpu: 4, memory: 8Gi}, annotations: {volcano.sh/oversubscription-cpu: "2000"}}
    pod: {requests: {cpu: 6}}
    expect: {node: stretched, rejected: {plain: [resources]}}
