{{- with .Values.monitoring.alerts }}
{{- if .enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $.Release.Name }}
  namespace: {{ $.Release.Namespace }}
  labels: {{- merge (dict) (include "zhiyuan-operator.labels" $ | fromYaml) (.labels | default dict) | toYaml | nindent 4 }}
{{- $link := printf "runbook_url: %s/" (trimSuffix "/" $.Values.monitoring.docsUrl) }}
spec: {{- $.Files.Get "monitoring/alerts.yaml" | replace "runbook_url: docs/" $link | fromYaml | toYaml | nindent 2 }}
{{- end }}
{{- end }}
