apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - scaled-object.yaml
# Otherwise each `kubectl apply` would undo KEDA's count.
patches:
  - target: {kind: StatefulSet, name: hideseek}
    patch: |
      - {op: remove, path: /spec/replicas}
