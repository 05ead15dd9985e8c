# The rights that Resumegate needs to watch CronJobs and to resume them. See docs/reference/kubernetes.md.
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
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: resumegate-resume
rules:
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [create]
---
# Whoever may create a Job can use every Secret and service account of its namespace. So this role is bound in one
# namespace at a time, and never in the whole cluster. Repeat this binding for each namespace with jobs to resume.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: resumegate-resume
  namespace: default
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: resumegate-resume
subjects:
  - kind: ServiceAccount
    name: resumegate
    namespace: resumegate
