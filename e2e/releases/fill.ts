import { DRILLS } from "@/lib/protocol/drills";
import { until } from "../crash/until";
import { API_KEY, report, startN8n } from "../support/n8n";
import { startReceiver } from "../support/receiver";
import type { TestServer } from "../support/server";
import { PASSWORD, joinedPerson } from "../support/sessions";
import { ago, periodOf, timedOut } from "../support/stops";

const JOB = "日報 daily-report";
const jobPath = `/jobs/${encodeURIComponent(JOB)}`;

async function fillPeriods(server: TestServer) {
  const [resumed, open] = [periodOf(server, JOB, "2026-10-01"), periodOf(server, JOB, "2026-10-02")];
  await resumed.record(timedOut());
  const findings = [{ probe: "check", stage: "notify", result: "absent", detail: "0 messages" }];
  await resumed.post("/probes", { round: 0, agent: "host", findings });
  await resumed.answer();
  const { orderId } = (await resumed.post("/resumes", { fromStage: "notify" })).json;
  const { claim } = await server.ok("POST", `/orders/${orderId}/claim`, { body: { agent: "host" } });
  await server.ok("POST", `/orders/${orderId}/start`, { body: { claim, runId: "b" } });
  await resumed.record({ runId: "b", status: "succeeded" });

  const lead = await joinedPerson(server, "lead");
  await open.record({ ...timedOut(), reason: 'タイムアウト: "chat" \\ 𠮷\n2' });
  await open.answer({ "done:notify": "cannot_tell" });
  await server.ok("POST", "/handoffs", { body: { ...open.key, to: lead.id, condition: "The chat can be read" } });
  await server.ok("POST", "/shift/signoff", { token: lead.token, body: { from: ago(3600), to: ago(0) } });
  for (const password of [PASSWORD, "a wrong password"])
    await server.api("POST", "/session", { token: null, body: { email: lead.email, password } });

  const [done, stopped] = [resumed, open].map(({ key }) => new URLSearchParams(key));
  return [`/decision?${done}`, `/records?${done}`, `/records?${stopped}`, `/audit?${stopped}`, `/orders/${orderId}`];
}

/** Puts something in every table, through the API. Gives the addresses whose answers time does not change. */
export async function fill(server: TestServer): Promise<string[]> {
  const [receiver, n8n] = [await startReceiver(), await startN8n()];
  const post = (path: string, body = {}) => server.ok("POST", path, { body });
  const channel = await post("/channels", receiver.channel("team"));
  await server.ok("PUT", "/calendars/office", { body: { weekdaysOff: [0, 6], daysOff: ["2026-12-29"] } });
  await server.ok("PUT", jobPath, { body: { resume: { via: "agent" } } });
  const ofPeriods = await fillPeriods(server);

  await post(`${jobPath}/notepad`, { key: "cursor", value: "412" });
  const results = DRILLS.map((drill) => ({ drill, outcome: "passed", detail: "As expected." }));
  await post(`${jobPath}/drills`, { host: "host", results, destinationRefusesDuplicates: false });
  await post("/ping-key");
  await post(`${jobPath}/ping-addresses`, { slug: "daily-report" });
  await server.ok("POST", "/imports", { raw: "job,period,runId,status\nimported,2026-09-30,a,succeeded\n" });
  await server.api("POST", "/single-sign-on", { token: null });

  n8n.execute(n8n.publish("workflow", report()), { fails: "Notify" });
  const source = await post("/n8n", { name: "n8n", url: n8n.url, apiKey: API_KEY, timeZone: "Asia/Tokyo" });
  await post(`/n8n/${source.id}/sync`);
  await until("an alert", () => receiver.messages().length > 0);
  // Whoever opens the fixture must not send to a port that is no longer ours.
  for (const path of [`/channels/${channel.id}`, `/sources/${source.id}`]) await server.ok("DELETE", path);
  await Promise.all([receiver.stop(), n8n.stop()]);

  const ofJob = ["notepad", "notepad/history", "drills", "ping-addresses"].map((part) => `${jobPath}/${part}`);
  return [...ofPeriods, ...ofJob, "/users", "/tokens", "/calendars", "/imports", "/ping-key"];
}

/** Without what does not come from the database: the server's address, and how far the holiday list goes. */
export async function answersOf(server: TestServer, addresses: string[]) {
  const answers: Record<string, unknown> = {};
  for (const address of addresses) {
    const [path, search] = address.split("?");
    const answer = await server.ok("GET", path!, { query: Object.fromEntries(new URLSearchParams(search)) });
    answers[address] = JSON.parse(
      JSON.stringify({ ...answer, holidaysKnownUntil: undefined }).replaceAll(server.url, ""),
    );
  }
  return answers;
}
