import type { Behaviour } from "../../examples/daily-report/chat/routes.mjs";
import { countResults, type Counts } from "./example-counts";
import { RESUMEGATE_BIN, startNode } from "./example-process";
import { SHORT_LIVED } from "./short-lived.mjs";

/** The demo's jobs, by the night that each one had. */
export const DEMO_JOBS = {
  messageLost: "daily-report",
  messageArrived: "refund-report",
  historyUnreadable: "partner-report",
  inputLate: "stock-report",
  killedWhileSaving: "ledger-report",
  mailerCutOff: "invoices",
  neverStarted: "shipping-report",
  tooQuick: "db-backup",
  healthy: "signup-report",
  paused: "campaign-report",
} as const;

export interface Demo {
  url: string;
  /** Signs in once, and lands on the triage page. A second browser uses `email` and `password`. */
  signInLink: string;
  email: string;
  password: string;
  chatUrl: string;
  /** The folder with the examples' inputs, reports, chat history and mail. */
  files: string;
  /** Calls a path under /api/v1 as the demo's user. */
  api(method: string, path: string, body?: unknown): Promise<{ status: number; json: any }>;
  /** The period of the job's night. */
  period(job: string): Promise<string>;
  /** Files on disk and messages at the chat, for `period` or else for the job's night. */
  count(job: string, period?: string): Promise<Counts>;
  /** `nextSend` holds for one message. */
  setChat(job: string, behaviour: Behaviour): Promise<void>;
  /** What it has printed. */
  output(): string;
  /** Presses Ctrl-C, and gives the exit code. */
  stop(): Promise<number | null>;
}

/** Starts `resumegate demo` on free ports. It needs the bundle, and the built pages unless `pages` is false. */
export async function startDemo({ pages = true } = {}): Promise<Demo> {
  const demo = startNode([...SHORT_LIVED, RESUMEGATE_BIN, "demo", ...(pages ? [] : ["--no-pages"])]);
  await demo.printed(/Ctrl-C/);
  const field = (label: string): string => new RegExp(`^ *${label}: +(.+)$`, "m").exec(demo.output())![1]!;
  const [url, email, password] = [field("Dashboard"), field("E-mail"), field("Password")];
  const [chatUrl, files] = [field("Chat"), field("Files")];

  const headers = { "content-type": "application/json", origin: url, cookie: "" };
  const call = (method: string, path: string, body?: unknown): Promise<Response> =>
    fetch(`${url}/api/v1${path}`, { method, headers, body: body === undefined ? undefined : JSON.stringify(body) });
  const session = await call("POST", "/session", { email, password });
  headers.cookie = session.headers
    .getSetCookie()
    .map((cookie) => cookie.split(";")[0])
    .join("; ");

  const api: Demo["api"] = async (method, path, body) => {
    const response = await call(method, path, body);
    return { status: response.status, json: await response.json().catch(() => null) };
  };
  const period: Demo["period"] = async (job) => {
    const { items } = (await api("GET", `/periods?${new URLSearchParams({ job })}`)).json;
    return items
      .map((row: any) => row.period)
      .sort()
      .at(-1);
  };

  return {
    url,
    signInLink: field("Open"),
    email,
    password,
    chatUrl,
    files,
    api,
    period,
    count: async (job, name) => countResults(files, job, name ?? (await period(job))),
    async setChat(job, behaviour) {
      const response = await fetch(`${chatUrl}/channels/${encodeURIComponent(job)}/behaviour`, {
        method: "PUT",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(behaviour),
      });
      if (!response.ok) throw new Error(await response.text());
    },
    output: () => demo.output(),
    stop: () => demo.stop("SIGINT"),
  };
}
