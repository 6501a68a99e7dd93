apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: hideseek
spec:
  maxUnavailable: 1
  # While Kafka is down no pod is ready, which must not keep a node from draining.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: hideseek}
