# Names are fixed, so Helm refuses a second operator that would fight the first over the same seasons.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: zhiyuan-operator
  namespace: {{ .Release.Namespace }}
  labels: {{- include "zhiyuan-operator.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "zhiyuan-operator.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "zhiyuan-operator.labels" . | nindent 8 }}
    spec:
      serviceAccountName: zhiyuan-operator
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "zhiyuan-operator.selector" . | nindent 14 }}
      containers:
        - name: operator
          image: {{ .Values.images.zhiyuan | quote }}
          command: [zhiyuan, run, operator]
          env:
            - { name: ZHIYUAN_IMAGE, value: {{ .Values.images.zhiyuan | quote }} }
            - { name: ZHIYUAN_CACHE_IMAGE, value: {{ .Values.images.cache | quote }} }
            - { name: ZHIYUAN_DATABASE_IMAGE, value: {{ .Values.images.database | quote }} }
          ports:
            - { name: probes, containerPort: 9090 }
          readinessProbe:
            httpGet: { path: /readyz, port: probes }
            periodSeconds: 3
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: probes }
            timeoutSeconds: 5
            failureThreshold: 9
          resources: {{- toYaml .Values.resources | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
