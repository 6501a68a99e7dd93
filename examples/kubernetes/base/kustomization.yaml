apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - statefulset.yaml
  - service.yaml
  - disruption-budget.yaml
labels:
  - pairs:
      app.kubernetes.io/name: hideseek
    includeSelectors: true
# A change here gives the map a new name, and so restarts the pods one by one.
configMapGenerator:
  - name: hideseek
    literals:
      - HIDESEEK_COMMAND_CONFIG=/etc/hideseek/client.properties
      - HIDESEEK_HTTP_ADDRESS=0.0.0.0
      - HIDESEEK_HTTP_PORT=8080
      - HIDESEEK_LOG_FORMAT=json
