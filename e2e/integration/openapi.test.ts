import { Validator } from "@seriousme/openapi-schema-validator";
import { Ajv2020 } from "ajv/dist/2020.js";
import { beforeAll, expect, test } from "vitest";
import { ANSWERS } from "@/lib/entry/server/openapi/answers";
import { UNSENT, newJob, newStop, timedOut, useServer } from "../support/stops";

const server = useServer();
const ajv = new Ajv2020({ strict: false, validateFormats: false });
let document: any;
let operations: [route: string, operation: any][];

beforeAll(async () => {
  document = await server.ok("GET", "/openapi.json");
  operations = Object.entries<object>(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]): [string, any] => [`${method.toUpperCase()} ${path}`, operation]),
  );
});

interface Sent {
  status?: number;
  param?: string;
  query?: Record<string, string>;
  body?: object | string;
  token?: string;
}

function expectToFit(value: unknown, schema: object, route: string) {
  const fits = ajv.compile({ ...schema, components: document.components });
  expect(fits(value) ? [] : fits.errors, route).toEqual([]);
}

/** Calls a route, and holds the request's body and the answer's status, type and body against the document. */
async function call(route: string, { status = 200, param = "", query, body, token = server.adminToken }: Sent = {}) {
  const [method, path] = route.split(" ") as [string, string];
  const { requestBody, responses } = document.paths[path][method.toLowerCase()];
  const address = `${server.url}${path.replace(/\{\w+\}/, encodeURIComponent(param))}?${new URLSearchParams(query)}`;
  const response = await fetch(address, {
    method,
    headers: { authorization: `Bearer ${token}` },
    body: typeof body === "object" ? JSON.stringify(body) : body,
  });
  expect(response.status, route).toBe(status);
  if (typeof body === "object" && response.ok) expectToFit(body, requestBody.content["application/json"].schema, route);

  const { content } = responses[status] ?? responses.default;
  const type = response.headers.get("content-type")!.split(";")[0]!;
  expect(Object.keys(content), route).toContain(type);
  if (!content[type].schema) return response.body?.cancel();
  const answer: any = await response.json();
  expectToFit(answer, content[type].schema, route);
  return answer;
}

test("it is valid OpenAPI 3.1, and each reference resolves", async () => {
  expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true });
});

test("each route has a summary, its path's parameters and a refusal", () => {
  for (const [route, { summary, parameters = [], responses }] of operations) {
    expect(summary, route).toMatch(/^[A-Z]/);
    const inPath = parameters.filter((each: any) => each.in === "path").map((each: any) => `{${each.name}}`);
    expect(inPath, route).toEqual(route.match(/\{\w+\}/g) ?? []);
    expect(responses.default.content, route).toHaveProperty(["application/problem+json"]);
  }
  expect(operations.map(([route]) => route)).toEqual(expect.arrayContaining(Object.keys(ANSWERS)));
});

test("people, jobs and records answer as described", async () => {
  await call("GET /api/health");
  const body = { name: "Test viewer", email: "viewer@example.com", role: "viewer" };
  const { id } = await call("POST /api/v1/users", { status: 201, body });
  await call("POST /api/v1/tokens", { status: 201, body: { name: "Test", kind: "user", userId: id } });

  const daily = { cron: "0 9 * * *", timeZone: "Asia/Tokyo" };
  for (const [param, schedule] of Object.entries({ 日次: daily, often: { everySeconds: 600 }, never: null })) {
    await call("PUT /api/v1/jobs/{job}", { param, body: { schedule } });
    await call("GET /api/v1/jobs/{job}", { param });
  }
  expect((await call("GET /api/v1/jobs")).items).not.toEqual([]);
  await call("GET /api/v1/schedule", { query: daily });
  await call("POST /api/v1/records", { body: [{ job: "never", runId: "1", ...timedOut() }] });
  const sheet = { body: "Job,Run ID\nnever,2\n" };
  expect((await call("POST /api/v1/imports", { ...sheet, query: { dryRun: "true" } })).records).toHaveLength(1);
  await call("POST /api/v1/imports", sheet);
  await call("POST /api/v1/imports", { ...sheet, query: { detail: "true" } });
});

test("a job's life answers as described", async () => {
  const param = (await newJob(server)).key.job;
  await call("POST /api/v1/jobs/{job}/rename", { param, body: { name: "renamed" } });
  expect((await call("GET /api/v1/stats", { query: { job: param } })).items).toHaveLength(1);
  await call("POST /api/v1/jobs/{job}/unarchive", { param });
  await call("POST /api/v1/jobs/{job}/archive", { param, body: { reason: "Retired." } });
  await call("DELETE /api/v1/jobs/{job}", { param });
});

test("deciding answers as described", async () => {
  const lead = await server.person("lead");
  const { key } = await newStop(server, { needsApproval: true });
  expect((await call("GET /api/v1/periods")).items).not.toEqual([]);
  const { version } = await call("GET /api/v1/decision", { query: key });
  for (const [item, answer] of Object.entries(UNSENT))
    await call("POST /api/v1/answers", { body: { ...key, version, item, answer } });
  const resume = { ...key, version, fromStage: "notify", reason: "Not sent" };
  await call("POST /api/v1/resumes", { status: 409, body: resume });
  await call("POST /api/v1/approvals", { status: 201, body: { ...key, version }, token: lead.token });
  await call("POST /api/v1/resumes", { status: 201, body: resume });

  const other = await newStop(server);
  const handoff = { ...other.key, to: lead.id, condition: "The history is readable" };
  const { id } = await call("POST /api/v1/handoffs", { status: 201, body: handoff });
  await call("POST /api/v1/handoffs/{id}/signoff", { param: id, body: {}, token: lead.token });
  const closure = { ...other.key, version: (await other.decision()).version, as: "skipped", reason: "Not needed" };
  await call("POST /api/v1/closures", { status: 201, body: closure });
});

test("plans answer as described", async () => {
  const { key } = await newJob(server);
  const range = { job: key.job, from: key.period, to: key.period };
  const { revision, checklist } = await call("GET /api/v1/plans/preview", { query: range });
  const body = { ...range, revision, confirmed: checklist.map(({ item }: any) => item), reason: "Asked for" };
  const { id } = await call("POST /api/v1/plans", { status: 201, body });
  expect((await call("GET /api/v1/plans/{id}", { param: id })).steps).toHaveLength(1);
});

test("refusals answer as described", async () => {
  expect((await call("POST /api/v1/records", { status: 400, body: {} })).errors).not.toEqual([]);
  await call("GET /api/v1/jobs", { status: 401, token: "wrong" });
  await call("GET /api/v1/users", { status: 403, token: await server.jobToken() });
  await call("GET /api/v1/jobs/{job}", { status: 404, param: "absent" });
  await call("GET /ping/{uuid}", { status: 404, param: crypto.randomUUID() });
});

test("each read that needs no argument, downloads and streams included, has the type that is described", async () => {
  const plain = operations.filter(
    ([route, { parameters = [], responses }]) =>
      route.startsWith("GET ") && responses[200] && !parameters.some((each: any) => each.required),
  );
  expect(plain.length).toBeGreaterThan(25);
  for (const [route] of plain) await call(route);

  for (const format of ["csv", "jsonl"]) {
    await call("GET /api/v1/audit/export", { query: { format } });
    await call("GET /api/v1/records/export", { query: { format } });
  }
  for (const format of ["md", "csv"]) await call("GET /api/v1/shift", { query: { format } });
});
