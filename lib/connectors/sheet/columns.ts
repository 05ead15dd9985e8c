import type { ColumnMapping, Field, SheetLayout } from "@/lib/protocol/sheet-layout";
import { isZoneName } from "./times";
import { vocabulary } from "./words";

/** What a column may be called, beside its field's own name. */
const HEADERS: Record<Field, string[]> = {
  job: ["job name", "仕事名", "仕事", "ジョブ", "ジョブ名"],
  period: ["target period", "対象期間", "期間", "対象日"],
  runId: ["run", "run no", "run number", "execution id", "実行ID", "実行番号"],
  status: ["run status", "状態", "ステータス"],
  outcome: [
    "conclusion",
    "result",
    "state",
    "success",
    "succeeded",
    "結果",
    "実行結果",
    "処理結果",
    "成否",
    "終了状態",
  ],
  error: [
    "errors",
    "error message",
    "exception",
    "failed",
    "failure reason",
    "エラー",
    "エラー内容",
    "エラーメッセージ",
  ],
  startedAt: ["started", "start", "start time", "開始", "開始時刻", "開始日時"],
  lastSeenAt: ["last seen", "最後に確認できた時刻", "最終確認時刻", "最終確認日時", "最終確認", "最後に確認した時刻"],
  lastStage: ["last successful stage", "last successful step", "最後に成功した工程", "最終成功工程"],
  failedStage: ["失敗した工程"],
  stageStates: [],
  "input.id": ["input", "input file", "入力", "入力ファイル"],
  "input.modifiedAt": ["input modified", "入力の更新時刻"],
  "input.rows": ["rows", "件数", "入力件数"],
  "input.emptyConfirmed": ["empty confirmed", "0件確認"],
  "artifact.location": ["artifact", "artefact", "成果物"],
  "artifact.period": ["成果物の期間", "成果物の対象期間"],
  "artifact.bytes": ["artifact size", "成果物のサイズ"],
  "artifact.check": ["成果物の検査", "成果物の確認", "成果物の検証"],
  "artifact.sha256": ["sha256"],
  external: ["external operation", "external action", "external effect", "外部操作"],
  effects: [],
  notepad: [],
  notes: [],
  reason: ["stop reason", "停止理由", "理由"],
  nextOwner: ["次の担当", "次の担当者", "次担当"],
  resumeWhen: ["resume condition", "再開条件"],
  orderId: [],
  host: ["ホスト"],
  exitCode: ["return code", "終了コード", "戻り値", "リターンコード"],
  costUsd: [],
  log: ["ログ"],
  startDate: ["run date", "開始日", "実行日"],
  timeZone: ["タイムゾーン"],
};

export const FIELDS = Object.keys(HEADERS) as Field[];

export interface Column {
  /** As the file spells it. */
  header: string;
  field: Field;
  /** The zone that a header such as `Started (UTC)` gives to its times. */
  zone?: string;
}

export const fieldNamed = vocabulary<Field>(HEADERS);

const LONGEST_HEADER = 200;

function noteOn(header: string): [name: string, note: string] {
  const [, name = "", note = ""] = /^([^([]+)[([]([^)\]]*)[)\]]$/.exec(header.normalize("NFKC")) ?? [];
  return [name, note];
}

function columnNamed(header: string): Column | undefined {
  const field = fieldNamed(header);
  if (field) return { header, field };
  const [name, note] = noteOn(header);
  const noted = fieldNamed(name);
  if (!noted) return undefined;
  if (isZoneName(note)) return { header, field: noted, zone: note };
  // Any other note could change the meaning, as in `Input (rows)`.
  const harmless = fieldNamed(note) === noted || /^(required|optional|必須|任意)$/i.test(note);
  return harmless ? { header, field: noted } : undefined;
}

/** The columns under one header: none if it is unknown, and two for `仕事名 / 対象期間`. */
function columnsUnder(header: string): Column[] {
  if (header.length > LONGEST_HEADER) return [];
  const whole = columnNamed(header);
  if (whole) return [whole];
  const parts = header.split(/[/／]/, 3).map((part) => columnNamed(part.trim()));
  return parts.length === 2 && parts.every((part) => part !== undefined) ? parts : [];
}

/** Gives the columns under a header. */
export type Naming = (header: string) => Column[];

export function namingWith(mapping: ColumnMapping): Naming {
  return (header: string): Column[] => {
    if (!Object.hasOwn(mapping, header)) return columnsUnder(header);
    const field = mapping[header];
    const note = noteOn(header)[1];
    return field ? [{ header, field, ...(isZoneName(note) && { zone: note }) }] : [];
  };
}

export function fieldsNamed(headers: string[], naming: Naming): Set<Field> {
  return new Set(headers.flatMap((header) => naming(header).map(({ field }) => field)));
}

/** Any one of these tells a job's runs apart. */
const NAMING_A_RUN: Field[] = ["runId", "period", "startedAt", "lastSeenAt"];

export function missingFields(headers: string[], naming: Naming): SheetLayout["missing"] {
  const fields = fieldsNamed(headers, naming);
  const given = { job: fields.has("job"), runId: NAMING_A_RUN.some((field) => fields.has(field)) };
  return (["job", "runId"] as const).filter((field) => !given[field]);
}
