policy: kube.images
cases:
  - name: an image counts by the share of nodes that hold it
    nodes: {cold: {}}
    cluster:
      - {kind: Node, metadata: {name: warm}, status: {images: [{names: ["app:latest"], sizeBytes: 1048576000}]}}
    pod: {spec: {containers: [{name: app, image: app}]}}
    expect: {scores: {cold: {ImageLocality: 0}, warm: {ImageLocality: 48}}}  # (500 - 23) / (1000 - 23)
