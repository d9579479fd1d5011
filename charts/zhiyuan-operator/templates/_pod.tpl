{{/* Takes the root and a key of `images`. */}}
{{- define "zhiyuan-operator.image" -}}
{{- $values := (first .).Values -}}
{{ list (trimSuffix "/" $values.registry) (get $values.images (last .)) | compact | join "/" | quote }}
{{- end }}

{{- define "zhiyuan-operator.pod" -}}
serviceAccountName: zhiyuan-operator
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  seccompProfile: { type: RuntimeDefault }
{{- with .Values.imagePullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
{{- range $field, $value := pick .Values "nodeSelector" "tolerations" "priorityClassName" }}
{{- with $value }}
{{ $field }}: {{ toJson . }}
{{- end }}
{{- end }}
{{- end }}
