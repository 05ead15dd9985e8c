import type { importErrors as english } from "../en/import-errors";
import type { Translation } from "./translation";

const sheet: Translation<typeof english.sheet> = {
  row: "{number}行目",
  line: "{number}行目",
  record: "{number}件目の記録",
  recordAtLine: "{number}行目からの記録",
  recordInColumn: "{number}列目の記録",
  cell: "{place}の「{header}」列",
  at: "{place}：{cause}",
  value: "「{value}」：{cause}",
  insideValue: "{path}：{cause}",

  empty: "ファイルが空です。",
  noRecords: "ファイルに記録が1件もありません。",
  otherFile: "このファイルは{kind}のため、取り込めません。シートをxlsxかCSVで保存してから取り込んでください。",
  pdf: "PDF",
  image: "画像",
  archive: "圧縮ファイル",
  database: "データベース",
  richText: "リッチテキスト文書",
  webPage: "WebページまたはXML文書",
  xls: "古い形式のExcelブック（xls）などのOffice文書",
  ods: "OpenDocument形式（ods）",
  numbers: "Apple Numbersのファイル",
  xlsb: "バイナリ形式のブック（xlsb）",
  noVisibleWorksheet: "表示されているシートがないOffice文書",
  zip: "これはブックではなくzipファイルです。展開して、中のシートを取り込んでください。",
  hugeZip: "このzipファイルは中のファイルが多すぎるため、ブックとして読めません。",
  encrypted: "このファイルは暗号化されています。パスワードなしのコピーを保存して取り込んでください。",
  damaged: "ブックが壊れているか、途中で切れています（{detail}）。表計算ソフトで開いて保存し直してください。",
  tooManyParts: "中のファイルが多すぎます",
  tooManyStyles: "書式が多すぎます",
  partMissing: "{path}がありません",
  badChecksum: "{path}のチェックサムが合いません",
  deepXml: "XMLの入れ子が深すぎます",
  badReference: "{reference}はセルの位置ではありません",
  textMissing: "{number}行目の文字列が見つかりません",
  noSuchWorksheet: "「{name}」というシートはありません。{names}から選んでください。",
  severalWorksheets: "記録のあるシートが複数あります。{names}から選んでください。",
  unknownEncoding:
    "このファイルはUTF-8ではなく、文字コードを判定できませんでした。文字コードを選ぶか、「CSV UTF-8」で保存し直してください。",
  utf32: "このファイルはUTF-32です。「CSV UTF-8」で保存し直してください。",
  wrongEncoding: "{encoding}のテキストとして読めません。ファイルが壊れているか、文字コードが違います。",
  nul: "NUL文字が含まれています。ファイルが壊れているか、テキストではありません。CSV、TSV、xlsx、JSONのいずれかを取り込んでください。",
  nulAfter:
    "「{text}」の後ろにNUL文字があります。ファイルが壊れているか、テキストではありません。CSV、TSV、xlsx、JSONのいずれかを取り込んでください。",

  bytes: "ファイルの上限は{most} MBです。分けて取り込んでください。",
  unpackedBytes: "ブックの展開後のサイズの上限は{most} MBです。分けて取り込んでください。",
  rows: "1ファイルの上限は{most}行です。分けて取り込んでください。",
  columns: "1ファイルの上限は{most}列です。",
  rowBytes: "1行の上限は{most} MBです。閉じていない引用符や括弧がないか確認してください。",
  cellLength: "1セルの上限は{most}文字です。",
  jsonDepth: "JSONの入れ子の上限は{most}段です。",
  memory:
    "このファイルを取り込むには、サーバーの空きメモリが足りません。分けて取り込むか、NODE_OPTIONS=--max-old-space-size でサーバーのヒープを増やしてください。",

  noJobColumn:
    "見出しにジョブ名の列がありません。今の見出しは{headers}です。列の名前を変えるか、列の対応を選んでください。",
  noRunColumn:
    "見出しに実行ID、対象期間、開始のどの列もないため、実行を区別できません。今の見出しは{headers}です。列の名前を変えるか、列の対応を選んでください。",
  nothingNamesRun:
    "実行ID、対象期間、開始時刻のどれもないため、ほかの実行と区別できません。いずれかを記入してください。日付しかないシートでは、その列を「対象期間」に対応させてください。",
  openQuote:
    'セルの終わりで引用符が閉じていません。引用符を含むセルは全体を引用符で囲み、中の引用符は2つ重ねてください（例："a ""b"" c"）。',
  oneCell: "「{text}」はセルが1つだけで、記録として読めません。この行を削除するか、区切り文字を確認してください。",
  tooManyCells:
    "見出しは{headers}列ですが、この行にはセルが{cells}個あります。区切り文字を含む値は引用符で囲んでください。",
  labelTwice: "1件の記録に「{label}」が2回あります。記録と記録の間に空行を入れてください。",
  notJson: "JSONとして読めません。引用符、カンマ、括弧が抜けていないか確認してください。",
  jsonCutShort:
    "JSONとして読めません。記録の配列がファイルの末尾で閉じていないため、途中で切れている可能性があります。",
  notObject: "記録はJSONのオブジェクトで書いてください。",
  twoValues: "2つの値を「 / 」で区切って書いてください。",
  columnsDisagree: "別の列では、同じ項目が「{other}」になっています。どちらか一方にしてください。",

  tooLong: "この列の値としては長すぎます。",
  notWholeNumber: "1204のような整数で書いてください。",
  unclearComma: "カンマが桁区切りか小数点か分かりません。1234.5のように書いてください。",
  notDollars: "0.42のように、米ドルの金額を書いてください。",
  cellNotJson: "この列はAPIと同じ形式のJSONで書いてください。",
  roundedId: "表計算ソフトがこのIDを丸めています。列の書式を文字列にしてください。",
  formulaWithoutResult: "この数式には計算結果が保存されていません。表計算ソフトで開いて保存し直してください。",
  formulaError: "値が表計算ソフトのエラーになっています。セルを修正してください。",
  mayHaveFailed:
    "実行が成功しなかったことを示している可能性があります。実行の結果を表す列なら「結果」に対応させ、そうでなければ「取り込まない」を選んでください。",

  wordForOutcome: "意味が分からない表記です。意味を選ぶか、成功、失敗、実行中、状態不明のいずれかで書いてください。",
  wordForEnd:
    "実行が終わったことしか分からず、成功したかどうかが分かりません。この表記の意味を選ぶか、成否が書かれた列を「結果」に対応させてください。",
  wordForExternal: "意味が分からない表記です。意味を選ぶか、未実施、成功確認、状態不明のいずれかで書いてください。",
  wordForValidation: "意味が分からない表記です。意味を選ぶか、合格、不合格、未確認のいずれかで書いてください。",
  wordForTruth: "意味が分からない表記です。意味を選ぶか、「はい」か「いいえ」で書いてください。",

  noSuchDate: "存在しない日付です。",
  noSuchDay: "この時刻の日付「{date}」は存在しません。",
  mixedDateOrder: "ファイルの中で、月と日の順序がそろっていません。2026-10-02のように年から書いてください。",
  unclearDate:
    "{one}とも{other}とも読め、ほかの日付からも判断できません。日付の順序を選ぶか、2026-10-02のように年から書いてください。",
  partOfDate: "年から始まる完全な日付ではありません。2026-10-02や2026-10のように書いてください。",
  serialDate: "表計算ソフトの日付のシリアル値のようです。2026-10-02や2026-10のように書いてください。",
  dayOrMidnight: "その日全体か、0時の実行かが分かりません。時刻を省くか、時差を付けてください。",
  noTimeOfDay: "2026-10-02 09:00のように、日付と時刻を書いてください。",
  noYear: "2026-10-02 09:00のように、年を含む日付と時刻を書いてください。",
  noDate: "時刻に日付がありません。2026-10-02 09:00のように書くか、日付の列を「開始日」に対応させてください。",
  beforeStart: "開始より前の時刻になっています。日付も書いてください。",
  noSuchTime: "存在しない時刻です。",
  noonOrMidnight: "午前12時は、正午とも深夜0時とも読めます。24時間制で書いてください。",
  skippedTime: "{zone}では、時計の切り替えのためこの時刻は存在しません。時刻を確認するか、時差を付けてください。",
  repeatedTime: "{zone}では、時計の切り替えのためこの時刻が2回あります。時差（{one}または{other}）を付けてください。",
  unclearZone:
    "「{zone}」ではタイムゾーンを特定できません。+09:00のような時差か、Asia/Tokyoのような名前を書いてください。",
  noZone:
    "この時刻にもジョブにもタイムゾーンがありません。取り込みのタイムゾーンを選ぶか、+09:00のような時差を付けてください。",

  western: "西ヨーロッパ言語（windows-1252）として読みました。文字化けしている場合は、文字コードを選んでください。",
  oneWorksheet: "シート「{name}」だけを読みました。",
  unknownColumn: "「{header}」列は対応する項目が分からないため、取り込みの対象外です。",
  unnamedColumn: "{number}列目は見出しがないため、取り込みの対象外です。",
  aboveHeader: "{place}は見出しより上にあるため、取り込みの対象外です。",
  takenAsHeader: "{place}は見出しとして読んだため、記録には含みません。",
  remark: "{place}の「{text}」は記録ではないため、取り込みの対象外です。",
  noLabel: "{place}の「{text}」は項目名がないため、取り込みの対象外です。",
  shortRow: "{place}は見出しよりセルが少なくなっています。行末の足りないセルは空欄として読みました。",
  unfilledRows: "{place}など、実行の内容がまだ書かれていない{count}行は、取り込みの対象外です。",
  moreWarnings: "ほかに{count}件の注意があります。",
};

const storing: Translation<typeof english.storing> = {
  notJson: "{example}のようなJSONのオブジェクトを指定してください。",
  badZone: "Asia/Tokyoのようなタイムゾーン名を入力してください。",
  tooManyRuns:
    "「{job}」の対象期間「{period}」に、{most}回を超える実行があります。対象期間に対応させた列が正しいか確認してください。別々の処理には、別々の対象期間が必要です。",
  tooManyWaiting: "順番待ちの取り込みが多すぎます。少し待ってからやり直してください。",
  callerGone: "接続が切れたため、プレビューを中止しました。",
  stopping: "サーバーが終了しようとしています。",
  cutOff: "{total}件中{done}件を保存したところで、取り込みが中断しました。同じファイルをもう一度取り込むと完了します。",
  noSuchMapping: "この対応は記憶されていません。ほかの人がすでに削除した可能性があります。",
  usedRemembered: "同じ見出しのシート用に{name}さんが保存した対応を使いました。",
  derivedRunIds:
    "実行IDのない{count}行には、開始時刻または対象期間からIDを付けました。もう一度取り込んでも重複しません。",
  orderOfRows:
    "「{job}」の対象期間「{period}」には複数の実行があり、開始時刻のないものが含まれます。新しい実行は、行の順に行われたものとして扱います。",
  archived:
    "ジョブ「{job}」はアーカイブされています。行は履歴に追加され、未解決の対象期間ができた場合はアーカイブから戻ります。",
  staysVoid:
    "「{job}」の実行「{runId}」の行は以前に無効にされており、無効のままです。有効に戻すには、対象期間のページで無効を取り消してください。",
  replaced:
    "訂正した行に置き換わる以前の記録が{count}件あります。無効にするまでは判定に使われます。取り込みのページか「resumegate import --void-replaced」で無効にできます。",
};

const record: Translation<typeof english.record> = {
  unknownStage: "ジョブ「{job}」に工程「{stage}」はありません（工程は{stages}）。この実行は「矛盾」と判定されます。",
  closedRequest:
    "実行「{runId}」は再開リクエスト{orderId}の対象ではないため、その再開としては扱いません。以前の実行も置き換えません。",
  pastRetention: "実行「{runId}」は保存期間を過ぎているため、古い記録は保存し直しません。",
};

const crontab: Translation<typeof english.crontab> = {
  badZone: "Asia/TokyoやUTCのようなタイムゾーン名を入力してください。",
  tooManyLines: "{most}行を超えています。分けて取り込んでください。",
  tooManyJobs: "ジョブの行が{most}行を超えています。分けて取り込んでください。",
  longLine: "{line}行目が{most}文字を超えています。cronはこの行を受け付けません。",
  userColumn:
    "スケジュールの次の語が、ユーザー名かプログラム名か分かりません。ユーザー列があるかどうかを選んでください。",
  madeMeanwhile: "ジョブ「{job}」が、たった今ほかで作成されました。何も取り込んでいないので、やり直してください。",
  onlyPeople: "ジョブを再実行しても安全と設定できるのは、人だけです。",
  notNew: "{line}行目からは新しいジョブは作られません。既存のジョブは、そのジョブのページで設定してください。",
};

const healthchecks: Translation<typeof english.healthchecks> = {
  inCheck: "一覧の{number}件目のチェック：{cause}",
  inField: "一覧の{number}件目のチェックの{field}：{cause}",
  notTheList: "HealthchecksのGET /api/v3/checks/の応答（checksという配列を含むもの）を指定してください。",
  tooMany: "一度に取り込めるHealthchecksのチェックは{most}件までです。",
  notSeconds: "秒数を整数で指定してください。",
  badSlug: "スラッグは、英小文字、数字、ハイフン、アンダースコアで100文字までです。",
  badUuid: "UUIDの形式ではありません。",
  badKey: "40桁の16進数で指定してください。",
  noId: "uuid、ping_url、unique_keyのどれもありません。",
};

export const importErrors: Translation<typeof english> = { sheet, storing, record, crontab, healthchecks };
