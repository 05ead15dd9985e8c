import { SourceFault, type LinesAsked } from "@/lib/core/sources/connector";
import { getOnce, type Reply } from "@/lib/platform/outgoing/post-once";
import type { LastLines } from "@/lib/protocol/attempts";
import { Api, answerIn, refusalIn } from "./api";
import type { WorkflowEvidence } from "./describe-job";
import type { Evidence } from "./read-attempt";
import { say } from "./say";
import type { GithubSettings } from "./settings";

const MOST_BYTES = 2 * 1024 * 1024;
const MOST_LINES = 100;
const GONE = [404, 410];

/** The address is signed and is another host's, so the request carries no token. */
async function download(url: string, headers: Record<string, string> = {}): Promise<Reply> {
  return answerIn(await getOnce({ url, headers, timeoutSeconds: 30, replyBytes: MOST_BYTES }));
}

async function endOfLog(api: Api, path: string): Promise<string | null> {
  const redirect = await api.request(path);
  if (GONE.includes(redirect.status)) return null;
  const url = redirect.headers.location ?? "";
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) throw new SourceFault(refusalIn(redirect));

  const start = await download(url);
  if (GONE.includes(start.status)) return null;
  if (start.status !== 200) throw new SourceFault(say("status", { status: start.status }));
  const length = Number(start.headers["content-length"] ?? Buffer.byteLength(start.body));
  if (length < MOST_BYTES && Buffer.byteLength(start.body) >= length) return start.body;
  // The storage takes no range that counts from the end.
  const end = await download(url, { range: `bytes=${Math.max(0, length - MOST_BYTES)}-` });
  if (end.status !== 206 || !start.headers["content-length"]) throw new SourceFault(say("logTooLong"));
  return end.body.slice(end.body.indexOf("\n") + 1);
}

/** A log goes on after the failure with the job's clean-up, so it is cut at its last error. */
function untilLastError(log: string): string {
  const lines = log
    .trimEnd()
    .split("\n")
    .map((line) => line.replace(/^\uFEFF?\d{4}-[\d-]+T[\d:.]+Z /, ""));
  const end = lines.findLastIndex((line) => line.startsWith("##[error]")) + 1 || lines.length;
  return lines.slice(Math.max(0, end - MOST_LINES), end).join("\n");
}

export async function lastLines({ settings, job, attempt }: LinesAsked<GithubSettings>): Promise<LastLines[]> {
  const api = new Api(settings);
  const { repository } = (job as WorkflowEvidence).ref;
  const found: LastLines[] = [];
  for (const { id, name } of (attempt as Evidence).ref.failedJobs) {
    const log = await endOfLog(api, `/repos/${repository}/actions/jobs/${id}/logs`);
    found.push({ name, text: log && untilLastError(log) });
  }
  return found;
}
