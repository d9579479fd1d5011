{{- with .Values.monitoring.podMonitors }}
{{- if .enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: zhiyuan-operator
  namespace: {{ $.Release.Namespace }}
  labels: {{- mergeOverwrite (include "zhiyuan-operator.labels" $ | fromYaml) .labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- include "zhiyuan-operator.selector" $ | nindent 6 }}
  podMetricsEndpoints:
    # Its series carry the namespace of their season.
    - { port: probes, honorLabels: true }
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: zhiyuan-seasons
  namespace: {{ $.Release.Namespace }}
  labels: {{- mergeOverwrite (include "zhiyuan-operator.labels" $ | fromYaml) .labels | toYaml | nindent 4 }}
spec:
  namespaceSelector: {{ with $.Values.namespaces }}{ matchNames: {{ toJson . }} }{{ else }}{ any: true }{{ end }}
  selector:
    matchLabels: { app.kubernetes.io/name: zhiyuan, app.kubernetes.io/managed-by: zhiyuan-operator }
  podMetricsEndpoints:
    # A flush pod lives for about two minutes.
    - { port: probes, interval: 15s }
{{- end }}
{{- end }}
