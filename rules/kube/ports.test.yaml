policy: kube.ports
cases:
  - name: ports clash on the same protocol and an overlapping address
    nodes:
      any-address: {pods: {a: {spec: {containers: [{name: c, ports: [{hostPort: 80}]}]}}}}
      other-address: {pods: {b: {spec: {containers: [{name: c, ports: [{hostPort: 80, hostIP: 192.0.2.2}]}]}}}}
      udp: {pods: {c: {spec: {containers: [{name: c, ports: [{hostPort: 80, protocol: UDP}]}]}}}}
    pod: {spec: {containers: [{name: c, ports: [{hostPort: 80, hostIP: 192.0.2.1}]}]}}
    expect:
      reasons: {any-address: [node(s) didn't have free ports for the requested pod ports], other-address: [], udp: []}
