{{- if not .Values.spec }}
{{- fail "Give the season's spec in a values file, such as one from examples/." }}
{{- end }}
apiVersion: zhiyuan.dev/v1alpha1
kind: EnrollmentSeason
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
  labels:
    app.kubernetes.io/name: zhiyuan
    app.kubernetes.io/instance: {{ .Release.Name }}
    app.kubernetes.io/managed-by: {{ .Release.Service }}
spec: {{- toYaml .Values.spec | nindent 2 }}
