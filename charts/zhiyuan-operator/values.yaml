# The operator runs `zhiyuan`. Seasons use all three, unless they name their own in `spec.images`.
images:
  zhiyuan: zhiyuan:0.1.0
  cache: redis:7.2
  database: postgres:17

# One leads and the others stand by.
replicas: 2

resources:
  requests: { cpu: 100m, memory: 256Mi }
  limits: { memory: 1Gi }
