apiVersion: v2
name: zhiyuan-operator
description: The operator and CRD for Zhiyuan enrolment seasons. Install it once in a cluster, before any season.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
