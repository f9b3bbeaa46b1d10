apiVersion: v1
kind: ConfigMap
metadata: {name: slo-controller-config, namespace: koordinator-system}
data:
  colocation-config: |
    {"enable": true, "cpuReclaimThresholdPercent": 60}
  resource-threshold-config: |
    {"clusterStrategy": {"enable": true, "cpuEvictPolicy": "evictByAllocatable",
      "cpuEvictBESatisfactionLowerPercent": 60, "cpuEvictBESatisfactionUpperPercent": 80}}
