# The StatefulSet's headless service. Queries come through Kafka, never through this.
apiVersion: v1
kind: Service
metadata:
  name: hideseek
spec:
  clusterIP: None
  ports:
    - {name: http, port: 8080, targetPort: http}
