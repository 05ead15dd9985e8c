import type { ResumeWords, SourceForm } from "@/lib/protocol/sources";

export const FORM: SourceForm = {
  add: { en: "Add a Kubernetes cluster", ja: "Kubernetesクラスターを追加" },
  lead: {
    en: "Each CronJob becomes a job, and its Jobs and Pods are read every 30 seconds. First apply deploy/kubernetes.yaml, or its read-only form, to the cluster.",
    ja: "CronJobをジョブとして登録し、JobとPodを30秒ごとに読み取ります。先に deploy/kubernetes.yaml（または読み取り専用版）をクラスターに適用してください。",
  },
  page: { en: "CronJobs", ja: "CronJob" },
  fields: [
    {
      name: "access",
      type: "choice",
      label: { en: "How to connect", ja: "接続方法" },
      choices: [
        { value: "kubeconfig", label: { en: "With a kubeconfig", ja: "kubeconfigを使う" } },
        { value: "inCluster", label: { en: "Resumegate runs in this cluster", ja: "このクラスター内で動かしている" } },
      ],
    },
    {
      name: "kubeconfig",
      type: "secret",
      multiline: true,
      when: { field: "access", is: "kubeconfig" },
      label: { en: "Kubeconfig", ja: "kubeconfig" },
      hint: {
        en: "Paste one that holds a service account's token. One that runs a command, as those of EKS, GKE and AKS do, cannot be used. It is never shown again.",
        ja: "サービスアカウントのトークンを含むものを貼り付けます。EKS、GKE、AKSのようにコマンドを実行するものは使えません。保存後は表示されません。",
      },
    },
    {
      name: "namespaces",
      type: "text",
      optional: true,
      label: { en: "Namespaces", ja: "Namespace" },
      hint: {
        en: "Separate them with commas. Leave it empty to read all of them.",
        ja: "カンマで区切ります。空欄ならすべて読み取ります。",
      },
    },
    {
      name: "timeZone",
      type: "text",
      optional: true,
      placeholder: "UTC",
      label: { en: "The control plane's time zone", ja: "コントロールプレーンのタイムゾーン" },
      hint: {
        en: "For CronJobs that name no zone. It is nearly always UTC.",
        ja: "タイムゾーンの指定がないCronJobに使います。ほとんどの場合はUTCです。",
      },
    },
    {
      name: "dashboardUrl",
      type: "text",
      optional: true,
      placeholder: "https://headlamp.example.com/c/main/{kind}s/{namespace}/{name}",
      label: { en: "Dashboard address", ja: "ダッシュボードのURL" },
      hint: {
        en: "For links. {kind} becomes cronjob, job or pod, and {namespace} and {name} are filled in.",
        ja: "リンクに使います。{kind} は cronjob、job、pod のいずれかに、{namespace} と {name} は実際の値に置き換わります。",
      },
    },
  ],
};

export const RESUME_WORDS: ResumeWords = {
  choice: { en: "Kubernetes, which runs one new Job", ja: "Kubernetes（新しいJobを1つ実行する）" },
  how: {
    en: "A resume creates one Job from the CronJob's present template, with retries turned off. It runs from the beginning.",
    ja: "再開すると、CronJobの現在のテンプレートから、リトライなしのJobを1つ作成します。処理は最初から実行されます。",
  },
  once: {
    en: "Kubernetes is called once and never again. A timeout counts as Unknown until the Job is seen.",
    ja: "Kubernetesの呼び出しは1回だけです。タイムアウトした場合は、Jobを確認できるまで状態不明として扱います。",
  },
  outOfScope: {
    en: "No Job is created while the CronJob is suspended, while Kubernetes still has a start to make by itself, or without the right to create one. The card “What Kubernetes shows” says which applies.",
    ja: "CronJobが一時停止中のとき、Kubernetesが自動で開始する分が残っているとき、Jobを作成する権限がないときは、Jobを作成しません。どれに当たるかは「Kubernetesでの状況」で確認できます。",
  },
};
