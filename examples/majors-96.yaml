# A province of 专业+院校: 96 choices, which a candidate may change twice.
apiVersion: zhiyuan.dev/v1alpha1
kind: EnrollmentSeason
metadata:
  name: majors-2027
spec:
  title: 2027年普通高校招生网上填报志愿
  candidates: 700000
  batches:
    - name: early
      title: 提前批
      opensAt: "2027-06-29T08:00:00+08:00"
      closesAt: "2027-06-29T17:00:00+08:00"
      form: { shape: School, choices: 1, majorsPerChoice: 6 }
      submission: { counts: Confirmed, maxUnlocks: 1 }
    - name: main
      title: 常规批
      opensAt: "2027-07-05T08:00:00+08:00"
      closesAt: "2027-07-07T17:00:00+08:00"
      form: { shape: Major, choices: 96 }
      submission: { maxChanges: 2 }
  # A choice of this shape is two short codes.
  cache: { bytesPerChoice: 300 }
  # Three instances, run by CloudNativePG.
  database: { managed: { storage: { size: 200Gi } } }
  office:
    ingress: { host: office.zhiyuan.example.cn, className: internal }
  ingress: { host: zhiyuan.example.cn, tlsSecretName: season-tls }
