import type { ServerApi } from "./api";
import { jobHost } from "./example-job-host";
import { onCall } from "./example-on-call";

export const PERIOD = "2026-10-02";
export const stage = (name: string, kind: string, run: string | string[], more = {}) => ({ name, kind, run, ...more });

/** One job on a host of its own, with the arguments that run one of its periods. */
export async function setUpJob(server: ServerApi, job: string, settings: object, period = PERIOD) {
  const host = jobHost(server.url, await server.jobToken([job]));
  host.configure({ [job]: settings });
  return {
    host,
    args: ["run", job, `--period=${period}`],
    person: onCall(server.api, job, period),
    /** What the runner itself has dated, oldest first. */
    reports: async (): Promise<any[]> => {
      const { items } = await server.ok("GET", "/records", { query: { job, period } });
      return items
        .map((record: any) => record.report)
        .filter((report: any) => report.lastSeenAt)
        .sort((a: any, b: any) => a.lastSeenAt.localeCompare(b.lastSeenAt));
    },
  };
}
