# An admitted job whose pods fit on no node.
apiVersion: scheduling.volcano.sh/v1beta1
kind: PodGroup
metadata: {name: giant}
spec: {queue: research, minMember: 2, minResources: {nvidia.com/gpu: "24"}}
status: {phase: Inqueue}
