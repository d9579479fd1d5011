apiVersion: zhiyuan.dev/v1alpha1
kind: EnrollmentSeason
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
  labels:
    app.kubernetes.io/name: zhiyuan
    app.kubernetes.io/instance: {{ .Release.Name }}
    app.kubernetes.io/managed-by: {{ .Release.Service }}
spec: {{- required "Give the season's spec in a values file, such as one from examples/." .Values.spec | toYaml | nindent 2 }}
