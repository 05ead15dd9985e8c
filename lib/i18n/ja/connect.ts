import type { connect as english } from "../en/connect";
import type { Translation } from "../translation";

export const connect: Translation<typeof english> = {
  title: "ジョブを接続する",
  define: {
    lead: "ステップ 1/2: ジョブを登録します。名前以外はあとから変更できます。",
    name: "ジョブ名",
    nameRule: "空白、「.」、「..」以外の文字列。",
    taken: "同じ名前のジョブがあります。別の名前にするか、ジョブの一覧から開いてください。",
    submit: "保存して次へ",
  },
  host: {
    title: "{job} を接続する",
    lead: "ステップ 2/2: ジョブを実行するホストに次の内容を貼り付けます。",
    toJob: "ジョブのページへ",
    waiting: "最初の記録を待っています。届いたらここに表示します。",
    heard: "記録が届きました。接続できています。",
  },
  download: {
    title: "ランナーを入手する",
    lead: "このサーバーから1ファイルを取得します。ホストに必要なのは Node 20 以降だけです。",
    label: "ダウンロード",
  },
  token: {
    title: "ジョブ用トークン",
    lead: "ホストがこのジョブの記録を送り、再開指示を受け取るためのものです。回答や再開の指示には使えません。",
    make: "トークンを作成",
    shownOnce: "下の設定にトークンを入れました。二度と表示されないので、今コピーしてください。",
    askAdmin: "ジョブ用トークンは管理者に発行してもらってください。",
    environment: "環境変数",
  },
  wrap: {
    title: "ジョブをラップする",
    lead: "./your-job.sh を実際のコマンドに置き換えます。動作はそのままで、対象期間ごとに1回だけ実行され、記録が残ります。",
    command: "ジョブを起動している箇所に書く",
    zone: "cronはホストのタイムゾーンで動きます。{zone} でない場合は、先頭の5つの欄を調整してください。",
  },
  agent: {
    title: "エージェントを起動する",
    lead: "任意です。ジョブが止まると、ホスト上で根拠を自動で集めます。",
    leadResumes: "ジョブが止まるとホスト上で根拠を自動で集め、指示された再開を実行します。",
    label: "ジョブの初回実行後に常駐させる",
  },
  webhook: {
    title: "Webhook",
    lead: "受信側はこのシークレットを使い、Standard Webhooks の方式で再開の指示を検証します。",
  },
  runner: {
    title: "工程ごとに実行する場合",
    lead: "工程ごとに実行と報告を行い、途中の工程から再開できます。「run:」に実際のコマンドを書いてください。コマンドがサーバーに送られることはありません。",
    run: "cronのコマンドをこれに置き換える",
  },
  curl: {
    title: "curlだけで報告する場合",
    lead: "既存のジョブをそのまま包みます。報告に lastStage を加えると、どこまで進んだかを伝えられます。",
    script: "シェルスクリプト",
  },
};
