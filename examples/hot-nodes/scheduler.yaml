apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
- schedulerName: koord-scheduler
  plugins:
    multiPoint:
      enabled: [{name: LoadAwareScheduling}]
  pluginConfig:
  - name: LoadAwareScheduling
    args:
      usageThresholds: {cpu: 65, memory: 95}
      prodUsageThresholds: {cpu: 55}
