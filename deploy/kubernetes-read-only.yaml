# The rights that Resumegate needs to watch CronJobs. It can change nothing. See docs/reference/kubernetes.md.
apiVersion: v1
kind: Namespace
metadata:
  name: resumegate
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: resumegate
  namespace: resumegate
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: resumegate-read
rules:
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: [list]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  # Only for a failure's last lines, when a person asks for them.
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: resumegate-read
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: resumegate-read
subjects:
  - kind: ServiceAccount
    name: resumegate
    namespace: resumegate
---
# It has no rules, so that applying this file over kubernetes.yaml takes the right to resume away in every namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: resumegate-resume
rules: []
