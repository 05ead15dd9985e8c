import { createHmac } from "node:crypto";
import { once } from "node:events";
import { type IncomingMessage, type ServerResponse, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { dayBefore, newChain, since } from "../support/chain";
import { startReceiver } from "../support/receiver";
import { ago, newStop, useServer } from "../support/stops";

const server = useServer();

/** A stop whose resumes go to a receiver of the test's own. */
async function withReceiver(answer: (response: ServerResponse) => void, { timeoutSeconds = 60, signed = true } = {}) {
  const received: { headers: IncomingMessage["headers"]; body: string }[] = [];
  const receiver = createServer(async (request, response) => {
    received.push({ headers: request.headers, body: await text(request) });
    answer(response);
  });
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void receiver.close().closeAllConnections());
  const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}/hook/private-part`;

  const stop = await newStop(server, { resume: { via: "webhook", url, timeoutSeconds } });
  const secret: string = signed ? (await server.ok("POST", `${stop.jobPath}/webhook-secret`)).secret : "";
  await stop.answer();
  const resume = async () => (await stop.post("/resumes", { fromStage: "notify" })).json.orderId as string;
  const outcome = async () =>
    (await stop.decision()).orders.map(({ status, endCause }: any) => `${status}/${endCause}`).join();
  return { ...stop, url, secret, received, receiver, resume, outcome };
}

test("the order is posted once, signed by the Standard Webhooks scheme, and its claim starts it", async () => {
  const stop = await withReceiver((response) => response.writeHead(202).end());
  const orderId = await stop.resume();
  await expect.poll(() => stop.received).toHaveLength(1);
  const { headers, body } = stop.received[0]!;
  const key = Buffer.from(stop.secret.replace("whsec_", ""), "base64");
  const signature = createHmac("sha256", key)
    .update(`${orderId}.${headers["webhook-timestamp"]}.${body}`)
    .digest("base64");
  expect([headers["webhook-id"], headers["webhook-signature"]]).toEqual([orderId, `v1,${signature}`]);
  const { order, claim } = JSON.parse(body).data;
  expect(order).toMatchObject({ id: orderId, ...stop.key, fromStage: "notify" });

  expect((await server.api("POST", `/orders/${orderId}/cancel`)).status).toBe(409);
  expect(await stop.verdict()).toBe("resuming/claimed");
  await server.ok("POST", `/orders/${orderId}/start`, { body: { claim, runId: "b" } });
  await stop.record({ runId: "b", status: "succeeded", external: "confirmed" });
  expect([await stop.verdict(), stop.received.length]).toEqual(["ok/verified", 1]);
});

test.each<[string, (response: ServerResponse) => void]>([
  ["a timeout", () => {}],
  ["a dropped connection", (response) => response.destroy()],
  ["an error", (response) => response.writeHead(504).end()],
  ["a redirect, which is not followed,", (response) => response.writeHead(307, { location: "/again" }).end()],
])("%s makes it unknown, and a run that shows up after all still carries it out", async (_, answer) => {
  const stop = await withReceiver(answer, { timeoutSeconds: 2 });
  await stop.resume();
  await expect.poll(stop.outcome).toBe("unknown/webhook_unanswered");
  expect(await stop.decision()).toMatchObject({ state: "unknown", gate: { action: "locked" } });
  await stop.record({ runId: "late", status: "running", lastStage: "save" });
  await stop.record({ runId: "late", status: "succeeded", lastStage: "notify", external: "confirmed" });
  expect([await stop.verdict(), stop.received.length]).toEqual(["ok/verified", 1]);
});

test("a plan posts its steps one at a time, and stops at one that gets no answer", async () => {
  const receiver = await startReceiver(() => ({ status: 202 }));
  onTestFinished(receiver.stop);
  const chain = await newChain(server, { export: { ...since(4), resume: { via: "webhook", url: receiver.url } } });
  await server.ok("POST", `/jobs/${encodeURIComponent(chain.name("export"))}/webhook-secret`);
  const days = [4, 3, 2].map(dayBefore) as [string, string, string];
  const posted = () => receiver.requests.map(({ json }) => json.data.order.period);
  const plan = await chain.start(await chain.preview("export", days[0], { to: days[2] }));
  await expect.poll(() => receiver.messages()).toHaveLength(1);

  const [{ order, claim }] = receiver.messages();
  await server.ok("POST", `/orders/${order.id}/start`, { body: { claim, runId: "b" } });
  expect(posted()).toEqual([days[0]]);
  receiver.answer = () => ({ status: 504 });
  await chain.at("export", days[0]).record({ runId: "b", status: "succeeded" });
  await plan.reaches("stopped");
  expect(posted()).toEqual([days[0], days[1]]);
  const left = await server.ok("GET", `/plans/${plan.id}/preview`);
  expect(left.steps.map(({ action }: any) => action)).toEqual(["skip", "needs_checklist", "run"]);
});

test("a server that dies while it waits for the answer does not send the order again", async () => {
  const stop = await withReceiver(() => {});
  await stop.resume();
  await expect.poll(() => stop.received).toHaveLength(1);
  await server.kill();
  await server.restart();
  // Once a later order has gone out, the sender has looked at this one too.
  const later = await withReceiver((response) => response.end());
  await later.resume();
  await expect.poll(() => later.received).toHaveLength(1);
  await stop.record({ lastSeenAt: ago(1), input: { rows: 1 } });
  expect([await stop.outcome(), stop.received.length]).toEqual(["unknown/new_facts", 1]);
});

test("an order that certainly did not leave is cancelled, and uses up no resume", async () => {
  const [unsigned, down] = [await withReceiver(() => {}, { signed: false }), await withReceiver(() => {})];
  down.receiver.close();
  for (const stop of [unsigned, down]) {
    await stop.resume();
    await expect.poll(stop.outcome).toBe("cancelled/webhook_not_sent");
    expect([(await stop.decision()).caps.resumes.used, stop.received]).toEqual([0, []]);
  }
});

test("only an admin sets or sees the address, and others' edits keep it", async () => {
  const { jobPath, url, secret, key } = await withReceiver(() => {});
  for (const token of [(await server.person("lead")).token, await server.jobToken()]) {
    const job = await server.ok("GET", jobPath, { token });
    expect(job).toMatchObject({ resume: { via: "webhook", url: null }, webhookSecretSet: true });
    expect(
      (await server.api("PUT", jobPath, { token, body: { resume: { via: "webhook", url: `${url}/mine` } } })).status,
    ).toBe(403);
    expect((await server.ok("PUT", jobPath, { token, body: { ...job, graceSeconds: 9 } })).pendingChange).toBeNull();
  }
  expect((await server.ok("GET", jobPath)).resume.url).toBe(url);
  const log = JSON.stringify(await server.ok("GET", "/audit", { query: { job: key.job } }));
  expect([log.includes("job.defined"), log.includes("private-part"), log.includes(secret)]).toEqual([
    true,
    false,
    false,
  ]);
  expect(
    (await server.api("PUT", "/jobs/no-address", { body: { resume: { via: "webhook" } } })).json.errors[0].path,
  ).toBe("resume.url");
});
