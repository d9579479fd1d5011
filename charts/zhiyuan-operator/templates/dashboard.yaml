{{- with .Values.monitoring.dashboard }}
{{- if .enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $.Release.Name }}-dashboard
  namespace: {{ .namespace | default $.Release.Namespace }}
  labels: {{- merge (dict) (include "zhiyuan-operator.labels" $ | fromYaml) (.labels | default dict) | toYaml | nindent 4 }}
data:
  zhiyuan-season.json: {{ $.Files.Get "monitoring/dashboard.json" | fromJson | toJson | quote }}
{{- end }}
{{- end }}
