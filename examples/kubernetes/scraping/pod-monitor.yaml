apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: hideseek
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: hideseek}
  podMetricsEndpoints:
    - port: http
      interval: 15s
      # The alerts and the dashboard take each job for a pipeline: hideseek/NAMESPACE/STATEFULSET.
      relabelings:
        - sourceLabels: [__meta_kubernetes_namespace, __meta_kubernetes_pod_controller_name]
          separator: /
          targetLabel: job
          replacement: hideseek/$1
