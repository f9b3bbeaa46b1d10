policy: koord.unmodelled
cases:
  - name: each plugin is named where it is used
    nodes: {n1: {allocatable: {kubernetes.io/gpu-core: 100}, pods: {holder: {labels: {scheduling.koordinator.sh/operating-mode: Reservation}}}}}
    cluster: [{apiVersion: scheduling.koordinator.sh/v1alpha1, kind: Reservation, metadata: {name: held}}]
    pod: {requests: {kubernetes.io/gpu-core: 50}, annotations: {scheduling.koordinator.sh/scheduling-hint: "{}"}}
    expect: {notes: [which devices serve kubernetes.io/gpu-core, Reservations hold, room for others, the plugin SchedulingHint]}
  - name: and only there
    nodes: {n1: {allocatable: {cpu: 1}}}
    cluster:
      - {apiVersion: scheduling.koordinator.sh/v1alpha1, kind: Reservation, metadata: {name: old}, status: {phase: Failed}}
    pod: {requests: {cpu: 1}}
    expect: {notes: []}
