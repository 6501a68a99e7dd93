apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: hideseek
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: hideseek}
  # The pods report the lag, so one must stay.
  minReplicaCount: 1
  # More threads in all than the queries topic has partitions would stand idle.
  maxReplicaCount: 2
  triggers:
    - type: prometheus
      metadata:
        # Name your Prometheus here, and your namespace in the job.
        serverAddress: http://prometheus-operated.monitoring:9090
        # No number of pods can read what is behind an open transaction.
        query: max(hideseek_lag_records{job="hideseek/default/hideseek"} - hideseek_blocked_records)
        # The lag for each pod.
        threshold: "10000"
        # A wrong job is an error, and no lag of 0.
        ignoreNullValues: "false"
