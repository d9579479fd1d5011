# A province of 院校专业组: 45 groups of 6 majors, with score lines and a supplementary round.
apiVersion: zhiyuan.dev/v1alpha1
kind: EnrollmentSeason
metadata:
  name: groups-2027
spec:
  title: 2027年普通高校招生网上填报志愿
  candidates: 400000
  batches:
    - name: main
      title: 本科批
      opensAt: "2027-06-29T08:00:00+08:00"
      closesAt: "2027-07-02T17:00:00+08:00"
      form: { shape: Group, choices: 45, majorsPerChoice: 6 }
      planLabels: [本科普通批]
      scoreLines:
        - { track: 物理, score: 430 }
        - { track: 历史, score: 440 }
    - name: main-extra
      title: 本科批征集志愿
      opensAt: "2027-07-26T08:00:00+08:00"
      closesAt: "2027-07-26T17:00:00+08:00"
      form: { shape: Group, choices: 20, majorsPerChoice: 6 }
      supplementary: true
    - name: vocational
      title: 高职专科批
      opensAt: "2027-08-07T08:00:00+08:00"
      closesAt: "2027-08-10T17:00:00+08:00"
      form: { shape: Group, choices: 20, majorsPerChoice: 6 }
  archiveAt: "2027-09-30T00:00:00+08:00"
  database: { secretName: season-db }
  ingress: { host: zhiyuan.example.cn, tlsSecretName: season-tls }
