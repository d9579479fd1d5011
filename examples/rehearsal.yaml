# A season to put under load with `zhiyuan rehearse`. Nothing filed in it counts.
apiVersion: zhiyuan.dev/v1alpha1
kind: EnrollmentSeason
metadata:
  name: rehearsal
spec:
  title: 网上填报志愿（演练）
  rehearsal: true
  candidates: 100000
  batches:
    - name: main
      title: 本科批
      opensAt: "2025-01-01T08:00:00+08:00"
      closesAt: "2035-01-01T17:00:00+08:00"
      form: { shape: Group, choices: 40, majorsPerChoice: 6 }
  database: { secretName: rehearsal-db }
  ingress: { host: rehearsal.zhiyuan.example.cn }
