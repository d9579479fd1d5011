apiVersion: v2
name: zhiyuan-season
description: One province's enrolment season for one year. It needs zhiyuan-operator.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
