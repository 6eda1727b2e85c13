apiVersion: v1
kind: Service
metadata:
  name: webhook-service
  namespace: system
spec:
  selector:
    control-plane: capaso-controller-manager
  ports:
  - port: 443
    targetPort: webhook-server
