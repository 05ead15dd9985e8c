import { execFileSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { csvFile } from "@/lib/base/csv";
import type { ImportDetail } from "@/lib/protocol/imports";
import { uploadFile } from "@/lib/runner/server/upload-file";
import { signIn, startServer } from "./install";
import { median } from "./load";
import type { Settings } from "./settings";
import { row, whole } from "./sheet";

const JOBS = 200;
const DAY_MS = 86_400_000;
const HEADER = [
  "仕事名",
  "対象期間",
  "実行ID",
  "入力",
  "開始",
  "最後に確認できた時刻",
  "最後に成功した工程",
  "成果物",
  "外部操作",
  "停止理由",
  "次の担当",
];

/** As a team keeps it: day after day, with times that name no zone, and one run in fifty stopped. */
export function importSheet(count: number): Buffer {
  const rows = Array.from({ length: count }, (_, at) => {
    const [job, days] = [at % JOBS, Math.floor(at / JOBS)];
    const day = new Date(Date.now() - (count / JOBS + 1 - days) * DAY_MS)
      .toISOString()
      .slice(0, 10)
      .replaceAll("-", "/");
    const end =
      (job + days) % 50 === 0 ? ["保存", "状態不明", "通知がタイムアウト", "当番"] : ["通知", "成功確認", "なし", "-"];
    const minute = String(at % 60).padStart(2, "0");
    return [
      `日次レポート ${job}`,
      day,
      `run-${at}`,
      `sales-${at}.csv`,
      `${day} 9:${minute}`,
      `${day} 10:${minute}`,
      end[0],
      `reports/${at}.csv`,
      ...end.slice(1),
    ];
  });
  return Buffer.from(csvFile([HEADER, ...rows]));
}

/** Does it again and again until the work ends, and gives how long each took. */
async function timesDuring(work: Promise<unknown>, pauseMs: number, probe: () => unknown): Promise<number[]> {
  const times: number[] = [];
  const ended = work.then(() => true);
  do {
    const began = performance.now();
    await probe();
    times.push(performance.now() - began);
  } while (!(await Promise.race([ended, setTimeout(pauseMs, false)])));
  return times;
}

function cpuSeconds(pid: number): number {
  const time = execFileSync("ps", ["-o", "time=", "-p", String(pid)], { encoding: "utf8" });
  return time.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
}

const spread = (times: number[]): string => `median ${whole(median(times))} ms, worst ${whole(Math.max(...times))} ms`;

export async function measureImport({ scratch, short }: Settings): Promise<void> {
  const rows = short ? 1000 : 100_000;
  const bytes = importSheet(rows);
  const server = await startServer(`${scratch}/import`, process.env.BENCH_DATABASE_URL);
  try {
    const cookie = await signIn(server);
    const page = async (): Promise<void> => {
      const reply = await fetch(server.url, { headers: { cookie }, redirect: "error" });
      if (!reply.ok) throw new Error(`The triage page answered ${reply.status}.`);
      await reply.text();
    };
    const heartbeat = async (): Promise<unknown> =>
      (await server.call("POST", "/records", { job: "live", runId: "1", status: "running" })).text();
    await page();

    async function measure(name: string, dryRun: boolean, expected: number): Promise<void> {
      const [began, cpu] = [performance.now(), cpuSeconds(server.pid)];
      const query = { timeZone: "Asia/Tokyo", dryRun: String(dryRun) };
      const work = uploadFile({ url: server.url, token: server.adminToken }, bytes, query, () => undefined).then(
        (result: ImportDetail) => ({ ...result, seconds: (performance.now() - began) / 1000 }),
      );
      let peak = 0;
      const [{ accepted, seconds }, pages, beats] = await Promise.all([
        work,
        timesDuring(work, 1000, page),
        timesDuring(work, 250, heartbeat),
        timesDuring(work, 250, async () => (peak = Math.max(peak, await server.megabytes()))),
      ]);
      if (accepted !== expected) throw new Error(`${name}: ${accepted} rows were new, not ${expected}.`);
      row(name, `${seconds.toFixed(1)} s (${whole(cpuSeconds(server.pid) - cpu)} s of CPU), at most ${whole(peak)} MB`);
      row("  the triage page meanwhile", spread(pages));
      row("  a heartbeat meanwhile", spread(beats));
    }
    const size = `${whole(rows)} rows, ${whole(bytes.length / 2 ** 20)} MB of CSV`;
    await measure(`preview of ${size}`, true, rows);
    await measure("its import", false, rows);
    await measure("the same file again", false, 0);
  } finally {
    await server.stop();
  }
}
