import type { pings as english } from "../en/pings";
import type { Translation } from "../translation";

export const pings: Translation<typeof english> = {
  title: "Healthchecks の ping",
  lead: "Healthchecks に ping を送っているジョブは、URL を1か所変えるだけで移行できます。実行漏れを見逃さないよう、先にチェックの一覧を取り込んでください。",
  list: {
    title: "1. チェックを取り込む",
    body: "読み書き用の API キーで Healthchecks から一覧を取得します（UUID が含まれます）。このキーを Resumegate に渡す必要はありません。",
    command: "一覧を保存する",
    file: "保存した一覧",
    text: "または貼り付ける",
    preview: "内容を確認",
    refused: "この一覧は読み取れませんでした。何も取り込んでいません。",
    found: "{count, plural, =0 {一覧にチェックがありません} other {チェック #件}}",
    submit: "{count, plural, other {#件を取り込む}}",
    nothingNew: "新しく取り込むものはありません。",
    done: "{count, plural, other {チェックを#件取り込みました。}}",
    doneHint: "この時点から実行の監視が始まります。続けてクライアントの URL を変更してください。",
    notCarried: "過去の ping と通知の連携設定は引き継ぎません。アラートは「設定」の通知先に送られます。",
    toJobs: "ジョブの一覧へ",
    grace: "猶予：{duration}",
    action: { add: "新規", link: "既存のジョブに追加", known: "取り込み済み" },
  },
  note: {
    no_uuid:
      "読み取り専用キーの一覧には UUID がないため、元の UUID のアドレスは使えません。読み書き用のキーで取り込み直すか、スラッグで送ってください。",
    on_calendar:
      "OnCalendar 形式のスケジュールは引き継げません。スケジュールを設定するまで、実行漏れは検知されません。",
    unreadable_schedule:
      "このスケジュールまたはタイムゾーンは使えません。スケジュールを設定するまで、実行漏れは検知されません。",
    keywords: "キーワードによる判定は引き継げません。本文にかかわらず、アドレスだけで判定します。",
    email: "メールによる ping とそのフィルターは引き継げません。",
    tags: "一部のタグを省きます。タグは50文字以内、20個までです。",
    description: "説明は500文字までに切り詰めます。",
    renamed: "同じ名前のジョブがあるため、番号を付けます。",
    shared_slug:
      "同じスラッグのチェックがほかにもあるため、このスラッグへの ping は拒否されます。ジョブのページでどちらかを変更してください。",
    paused: "一時停止中です。ping が届いても解除されず、人が解除するまで続きます。",
    down: "Healthchecks 上で異常になっています。この異常は引き継がないため、Healthchecks 側で確認してください。",
    never_pinged: "まだ一度も ping が届いていません。こちらでは初回の実行から監視します。",
  },
  key: {
    title: "2. ping キーを設定する",
    body: "スラッグで送る場合にだけ必要です。Healthchecks のプロジェクトのキーを設定すれば、同じアドレスをそのまま使えます。",
    label: "ping キー",
    none: "キーが未設定のため、スラッグへの ping は拒否されます。",
    adminOnly: "設定できるのは管理者です。",
    set: "キーを設定",
    replace: "キーを変更",
    description: "これまでのキーは、ただちに使えなくなります。",
    own: "プロジェクトの ping キー",
    ownHint: "空欄にすると、ランダムなキーを作成します。",
  },
  move: {
    title: "3. URL を変更する",
    body: "各クライアントの https://hc-ping.com/ をこれに置き換えます。後ろの部分はそのままです。",
    label: "アドレスの新しい先頭部分",
  },
  unreadable: "引き続き使えますが、サーバーのシークレットが変わったため表示できません。作り直すと表示されます。",
  address: {
    title: "ping のアドレス",
    body: "ジョブが成功したときに呼び出します。開始時は /start、失敗時は /fail か終了コードを末尾に付けます。アドレスを知っていれば、誰でもこのジョブの報告を送れます。",
    none: "このジョブにはまだありません。作成すると、Healthchecks と同じようにリクエスト1回で報告できます。",
    byUuid: "UUID で送る",
    bySlug: "キーとスラッグで送る",
    needsKey: "スラッグは {slug} です。使うには <link>ping キーを設定</link>してください。",
    postOnly: "Healthchecks での設定どおり、POST だけを記録し、ほかは無視します。",
    make: "アドレスを作成",
    makeDescription:
      "ping には定期的な生存報告がないため、このジョブの「開始の猶予」を「無応答の上限」としても使います。",
    slug: "スラッグ",
    slugHint: "任意。半角の英小文字、数字、ハイフン、アンダースコアが使えます。",
    changeSlug: "スラッグを変更",
    changeSlugDescription: "変更後は、元のスラッグへの ping を拒否します。",
    rotate: "UUID を作り直す",
    rotateDescription: "元のアドレスは、ただちに使えなくなります。新しいアドレスをジョブに設定してください。",
  },
};
