import type { jobForm as english } from "../en/job-form";
import type { Translation } from "./translation";

export const jobForm: Translation<typeof english> = {
  save: "設定を保存",
  saved: "保存しました。",
  voidsAnswers: "工程の種類や「繰り返しても安全か」を変更すると、未対応の停止のチェックリストは回答し直しになります。",
  host: {
    title: "ジョブのホスト側の変更も必要です",
    body: "保存して変わるのは、Resumegateが想定する内容だけです。ホスト側を変更するまで、ジョブはこれまでどおりに起動されます。",
    line: "起動行を次のように変更してください。ほかのオプションは残し、./your-job.sh は実際のコマンドに置き換えます。",
    lineIfWrapped:
      "コマンドをラップしている場合は、起動行を次のように変更してください。ほかのオプションは残し、./your-job.sh は実際のコマンドに置き換えます。",
    lineLabel: "新しい起動行",
    file: "resumegate.yaml を次のように変更してください。ほかの設定と各工程のコマンドは残します。",
    fileIfAny: "resumegate.yaml がある場合は、次のように変更してください。ほかの設定と各工程のコマンドは残します。",
    zone: "ホストのスケジューラーは、{zone} の「{cron}」に起動する必要があります。cronはホスト自身のタイムゾーンで動きます。",
  },
  about: {
    title: "ジョブ",
    lead: "夜中に起こされた人にも分かるように書きます。",
    description: "説明",
    descriptionHint: "チェックリストの横に表示されます。結果を確認できる場所を書いてください。URLはリンクになります。",
    urgent: "緊急",
    urgentHint: "停止するとトリアージの先頭に表示します。",
    owner: "オーナー",
    ownerHint: "このジョブの問い合わせ先となるチームや人です。停止の画面とアラートに表示されます。",
    runbook: "手順書のURL",
    runbookHint: "停止の画面とアラートからリンクします。http:// または https:// で始めてください。",
    tags: "タグ",
    tagsHint: "カンマで区切ります。一覧、ウォール、通知先をタグで絞り込めます。",
  },
  schedule: {
    title: "スケジュール",
    lead: "実行漏れを検知できるよう、実行されるはずの時刻を指定します。起動するのは、これまでどおりお使いのスケジューラーです。1回の実行が処理する日や時間帯を「対象期間」と呼びます。",
    kind: {
      label: "実行のしかた",
      cron: "cronで指定",
      interval: "一定の間隔",
      none: "スケジュールなし",
    },
    cron: "cron式",
    timeZone: "タイムゾーン",
    unit: {
      label: "対象期間の単位",
      slot: "予定時刻ごと",
      hour: "時間",
      day: "日",
      week: "週",
      month: "月",
    },
    previewing: "次の予定時刻がここに表示されます。",
    manyRuns: "1日に最大{count, number}回実行されます。",
    manyRunsHint: "意図と違う場合は最初の欄を確認してください。* は毎分を表します。9時に1回なら「0 9 * * *」です。",
  },
  alerts: {
    title: "アラート",
    lead: "完了せず、人の対応が必要になった対象期間を「停止」と呼びます。停止をいつ通知するかを決めます。",
    way: {
      label: "停止したとき",
      page: "すぐに通知する",
      summary: "日次サマリーで通知する",
    },
  },
  stages: {
    title: "工程",
    lead: "実行順に並べます。保存や送信を行う工程は、安全な根拠を指定しない限り繰り返しません。1本のスクリプトなら「保存する」工程を1つだけ残します。",
    numbered: "工程{number, number}",
    name: "工程名",
    kind: "種類",
    repeatSafe: "繰り返しても安全か",
    add: "工程を追加",
    moveUp: "上へ移動",
    remove: "工程を削除",
    ground: {
      no: "いいえ",
      read_only: "はい: 読み取りのみ",
      same_result: "はい: 毎回同じ結果になる",
      content_keyed: "はい: 内容をキーにしている",
      idempotency_key: "はい: 冪等キーがある",
      unique_constraint: "はい: 一意制約がある",
      checks_destination: "はい: 出力先を先に読み取る",
    },
  },
  resume: {
    title: "再開",
    lead: "再開の実行方法と、対象期間ごとの上限です。上限の引き上げと承認の解除は責任者だけができます。",
    via: {
      label: "再開を実行するのは",
      manual: "人（コマンドを貼り付ける）",
      agent: "ホスト上のエージェント",
      webhook: "Webhook",
      by_hand: "人（いつもの場所で手動実行する）",
    },
    worksOnPeriod: "コマンドは、いつ実行しても当時の対象期間の分を処理する",
    worksOnPeriodHint:
      "日付を引数で受け取り、現在時刻を読まない場合などです。後日の再開でも、チェックリストでこの点を質問しなくなります。",
    restSafe: "アイテム以外の処理は、もう一度実行しても安全",
    restSafeHint:
      "リストを1件ずつ処理するジョブ向けです。再開するとコマンドは最初から実行され、済んだアイテムだけを飛ばします。オンにすると、それが安全かどうかをチェックリストで質問しなくなります。",
    needsApproval: "再開のたびに責任者の承認を必要とする",
    needsApprovalHint: "回答した人とは別の責任者が承認するため、2人必要です。",
  },
  webhook: {
    url: "WebhookのURL",
    urlHint: "再開リクエストを署名付きで1回だけ送信します。URLは管理者にだけ表示されます。",
    adminsOnly: "WebhookのURLとシークレットを表示・変更できるのは管理者だけです。",
    secret: {
      missing: {
        notice: "署名シークレットが未設定のため、再開リクエストを送れません。",
        open: "シークレットを作成…",
        title: "署名シークレットを作成",
        description: "受信側が再開リクエストの署名を照合するために使います。表示は1回だけです。",
      },
      set: {
        notice: "署名シークレットは設定済みです。再表示はできません。",
        open: "シークレットを再作成…",
        title: "署名シークレットを再作成",
        description: "今のシークレットはすぐに無効になります。受信側を更新するまで、再開リクエストは拒否されます。",
      },
    },
  },
  retry: {
    title: "再試行と同時実行",
    lead: "人の判断を待たずにランナーが行ってよいことを決めます。",
    retries: "入力の取得と計算の工程を再試行する",
    retriesHint: "回数・時間・費用の3つの上限がすべて必要です。保存や送信の工程と、権限エラーは再試行しません。",
    overlap: {
      label: "前の対象期間がまだ実行中のとき",
      hold: "次の開始を拒否する",
      allow: "並行して開始する",
    },
  },
  timing: {
    title: "時間の設定",
    lead: "どれだけ待ったら停止とみなすかを決めます。",
    catchUp: {
      label: "実行漏れのあと",
      each: "対象期間ごとに実行が必要",
      latest: "次の実行がまとめて処理する",
    },
    since: "監視を始める日時",
    sinceHint: "{zone}の日時です。空欄なら変更しません。",
  },
  checks: {
    title: "追加の質問",
    lead: "このジョブのチェックリストに追加されます。再開にはすべて「はい」が必要です。",
    question: "質問",
    howToCheck: "確認のしかた（任意）",
    add: "質問を追加",
    remove: "質問を削除",
  },
  number: {
    everySeconds: {
      label: "間隔（秒）",
      hint: "これより空くと実行漏れです。",
    },
    offset: {
      label: "対象期間のずれ",
      hint: "-1 は1つ前（前日など）です。",
    },
    graceSeconds: {
      label: "開始の猶予（秒）",
      hint: "これより遅れると実行漏れとします。",
    },
    alertAfter: {
      label: "アラートまでの連続停止回数",
      hint: "「再実行しても安全」なジョブなど、次の成功でクローズされる停止だけを数えます。それ以外の停止では、すぐにアラートが発報します。",
    },
    lateSeconds: {
      label: "記録の遅れの許容（秒）",
      hint: "ノートPCやシートなど、記録が後から届くジョブ向けです。この時間だけアラートを待ちます。",
    },
    waitSeconds: {
      label: "先行ジョブを待つ上限（秒）",
      hint: "過ぎると開始を保留し、アラートが発報します。先行ジョブが停止している場合は、待たずに保留します。",
    },
    silenceSeconds: {
      label: "無応答の上限（秒）",
      hint: "これより長く応答がない実行は、結果不明の停止になります。",
    },
    maxDurationSeconds: {
      label: "実行時間の上限（秒）",
      hint: "これより長い実行は、結果不明の停止になります。強制終了はしません。",
    },
    answerTtlSeconds: {
      label: "回答の有効期間（秒）",
      hint: "過ぎると、チェックリストは回答し直しになります。",
    },
    retryCount: {
      label: "再試行の回数上限",
      hint: "1回の実行全体での回数です。",
    },
    retrySeconds: {
      label: "再試行の時間上限（秒）",
      hint: "過ぎたら再試行しません。",
    },
    retryCostUsd: {
      label: "再試行の費用上限（米ドル）",
      hint: "費用のかからないジョブでは 0 にします。",
    },
    timeoutSeconds: {
      label: "タイムアウト（秒）",
      hint: "初期値は15秒です。超えた場合、再開が始まったかどうかは不明になります。",
    },
    resumes: {
      label: "再開回数の上限",
      hint: "空欄なら上限はありません。",
    },
    durationSeconds: {
      label: "合計時間の上限（秒）",
      hint: "空欄なら上限はありません。",
    },
    costUsd: {
      label: "費用の上限（米ドル）",
      hint: "空欄なら上限はありません。",
    },
  },
};
