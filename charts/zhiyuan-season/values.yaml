# The season takes the release's name. `spec` is the EnrollmentSeason's own (docs/resource.md), so each file in
# examples/ serves as a values file as it is.
#
# spec:
#   title: 2027年普通高校招生网上填报志愿
#   candidates: 500000
#   batches:
#     - name: main
#       title: 本科批
#       opensAt: "2027-06-29T08:00:00+08:00"
#       closesAt: "2027-07-02T17:00:00+08:00"
#       form: { shape: Group, choices: 45, majorsPerChoice: 6 }
#   database: { secretName: season-db }
#   ingress: { host: zhiyuan.example.cn }

# The pod of `helm test`. The season's own pods take their images from the operator, or from `spec.images`.
test:
  # Any image with Node.js.
  image: zhiyuan:0.1.0
  imagePullSecrets: []
