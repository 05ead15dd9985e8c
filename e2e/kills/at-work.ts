import { randomUUID } from "node:crypto";
import { until } from "../crash/until";
import type { ServerApi } from "../support/api";
import { startReceiver } from "../support/receiver";
import { newJob, newStop } from "../support/stops";
import { listenTo } from "../support/streams";

export async function healthOf({ url }: ServerApi): Promise<number> {
  const reply = await fetch(`${url}/api/health`);
  await reply.text();
  return reply.status;
}

/** A page that is open on one server is told of a change that was made through the other, by the job's name. */
export async function awaitRelay(from: ServerApi, to: ServerApi) {
  const listening = new AbortController();
  const events = await listenTo(to, "/events", "change", listening.signal);
  const job = `relayed ${from.url.split(":").at(-1)}`;
  await until(
    "word of a change from the other server",
    async () => {
      if (events.some(({ jobs }) => jobs.includes(job))) return true;
      await from.ok("POST", "/records", { body: { job, runId: randomUUID(), status: "succeeded" } });
    },
    200,
  ).finally(() => listening.abort());
}

/** The watcher notices a missed start, the sender delivers its alert, and a resume request is sent to its webhook. */
export async function awaitLoops(server: ServerApi) {
  const receiver = await startReceiver();
  try {
    await server.ok("POST", "/channels", { body: receiver.channel("ops", { tags: ["watched"] }) });
    const { key } = await newJob(server, { schedule: { everySeconds: 1 }, graceSeconds: 0, tags: ["watched"] });
    const stop = await newStop(server, { resume: { via: "webhook", url: `${receiver.url}/resume` } });
    await server.ok("POST", `${stop.jobPath}/webhook-secret`);
    const { version } = await stop.answer();
    await server.ok("POST", "/resumes", { body: { ...stop.key, version, fromStage: "notify", reason: "kill test" } });

    await until("a resume's call", () => receiver.requests.some(({ path }) => path === "/resume"));
    await until("a missed start's alert", () => receiver.messages("ops").some(({ title }) => title.includes(key.job)));
  } finally {
    await receiver.stop();
  }
}
