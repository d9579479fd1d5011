{{- define "zhiyuan-operator.selector" -}}
app.kubernetes.io/name: zhiyuan-operator
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "zhiyuan-operator.labels" -}}
{{ include "zhiyuan-operator.selector" . }}
app.kubernetes.io/component: operator
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}
