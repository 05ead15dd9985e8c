import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { readMessages } from "../../examples/daily-report/chat/history.mjs";

export interface Counts {
  files: number;
  messages: number;
}

/** What is really at the example's two destinations. It reads the chat's own store, so it works while the history page does not. */
export function countResults(data: string, job: string, period: string): Counts {
  const folder = path.join(data, "reports", encodeURIComponent(job));
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return {
    files: names.filter((name) => name.replace(/( \(\d+\))?\.csv$/, "") === `report-${encodeURIComponent(period)}`)
      .length,
    messages: readMessages(data).filter((message) => message.channel === job && message.period === period).length,
  };
}
