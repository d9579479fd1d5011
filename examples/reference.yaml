# The reference season: 500,000 candidates and 8 batches of 5 schools with 6 majors.
# With the default cache settings a copy takes 26 GB: six pods of 8.67 GB.
apiVersion: zhiyuan.dev/v1alpha1
kind: EnrollmentSeason
metadata:
  name: reference-2027
spec:
  title: 2027年普通高校招生网上填报志愿
  candidates: 500000
  batches:
    - name: early
      title: 本科提前批
      opensAt: "2027-06-26T08:00:00+08:00"
      closesAt: "2027-06-28T17:00:00+08:00"
      form: { shape: School, choices: 5, majorsPerChoice: 6 }
    - name: national
      title: 国家专项批
      opensAt: "2027-06-26T08:00:00+08:00"
      closesAt: "2027-06-28T17:00:00+08:00"
      form: { shape: School, choices: 5, majorsPerChoice: 6 }
    - name: local
      title: 地方专项批
      opensAt: "2027-06-26T08:00:00+08:00"
      closesAt: "2027-06-28T17:00:00+08:00"
      form: { shape: School, choices: 5, majorsPerChoice: 6 }
    - name: first
      title: 本科第一批
      opensAt: "2027-06-30T08:00:00+08:00"
      closesAt: "2027-07-02T17:00:00+08:00"
      form: { shape: School, choices: 5, majorsPerChoice: 6 }
    - name: second
      title: 本科第二批
      opensAt: "2027-06-30T08:00:00+08:00"
      closesAt: "2027-07-02T17:00:00+08:00"
      form: { shape: School, choices: 5, majorsPerChoice: 6 }
    - name: arts
      title: 艺术体育批
      opensAt: "2027-06-30T08:00:00+08:00"
      closesAt: "2027-07-02T17:00:00+08:00"
      form: { shape: School, choices: 5, majorsPerChoice: 6 }
    - name: vocational-early
      title: 专科提前批
      opensAt: "2027-07-04T08:00:00+08:00"
      closesAt: "2027-07-08T17:00:00+08:00"
      form: { shape: School, choices: 5, majorsPerChoice: 6 }
    - name: vocational
      title: 高职高专批
      opensAt: "2027-07-04T08:00:00+08:00"
      closesAt: "2027-07-08T17:00:00+08:00"
      form: { shape: School, choices: 5, majorsPerChoice: 6 }
  database: { secretName: season-db }
  ingress: { host: zhiyuan.example.cn, tlsSecretName: season-tls }
