import { csvFile } from "@/lib/base/csv";

const RUN = "2026-10-02,a1,sales-2026-10-02.csv,2026-10-03 09:00,2026-10-03 09:04";
const LINES = {
  en: [
    "Job,Period,Run ID,Input,Started,Last seen,Last successful stage,Artifact,External operation,Stop reason,Next owner",
    `daily-report,${RUN},save,reports/2026-10-02.csv,unknown,notify timed out,on call`,
  ],
  ja: [
    "仕事名,対象期間,実行ID,入力,開始,最後に確認できた時刻,最後に成功した工程,成果物,外部操作,停止理由,次の担当",
    `日次レポート,${RUN},保存,reports/2026-10-02.csv,状態不明,通知がタイムアウト,当番`,
  ],
};

/** The minimal run record's header, and one row to write over. */
export const templateFile = (language: keyof typeof LINES): string =>
  csvFile(LINES[language].map((line) => line.split(",")));
