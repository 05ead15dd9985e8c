// One scenario, run in two ways. With REAL_SYSTEMS set, Resumegate talks to the real program through this proxy, and
// RECORD saves the replies. Otherwise the proxy gives the saved replies, and the clock shows the time of the recording.
//
// The system is read only while it rests. It moves during a `step`, and from a request that changes it until the end of
// the next step. Requests wait meanwhile. So a scenario syncs after each step, and takes a step after each resume.
import { once } from "node:events";
import { mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { createServer, request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import type { AddressInfo } from "node:net";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { testClock } from "./clock";
import { PROGRAMS } from "./programs";

export const IS_REAL = !!process.env.REAL_SYSTEMS;

export interface Call {
  method: string;
  /** With its query. */
  path: string;
  body: string;
}

export interface Reply {
  status: number;
  headers?: Record<string, string>;
  body: string;
}

interface Step {
  name: string;
  endedAt: number;
  result?: unknown;
  /** The first reply to each request until the next step. `body` is a position in `bodies`. */
  replies: (Omit<Reply, "body"> & { request: string; body: number })[];
}

interface Recording {
  steps: Step[];
  bodies: string[];
}

interface Options {
  /** Its file in e2e/recordings, such as `airflow/diamond`. */
  name: string;
  /** Called only with REAL_SYSTEMS. */
  real: () => { url: string; ca?: string };
  /** Whether a request changes the system. All but GET do, unless given. */
  changes?: (call: Call) => boolean;
  /** Takes out of a saved reply or result what is large, secret or particular to one machine. */
  scrub?: (saved: string) => string;
}

/** `forward` gives what the system answers. `never` leaves the caller waiting. */
export type Meddler = (call: Call, forward: () => Promise<Reply>) => Promise<Reply | "never" | "drop">;

const TIME = /\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)/g;
/** The IDs that Resumegate makes, which differ from run to run. Their dashes may be left out. */
const OUR_ID = /[0-9a-f]{8}-?[0-9a-f]{4}-?7[0-9a-f]{3}-?[0-9a-f]{4}-?[0-9a-f]{12}/g;
const SIGNED_TOKEN = /eyJ[\w-]+\.[\w-]+\.[\w-]+/g;
const KEPT_HEADERS = ["content-type", "retry-after"];

const lineOf = ({ method, path, body }: Call) => `${method} ${decodeURIComponent(path)} ${body}`.trim();
const withoutTimes = (request: string) => request.replace(TIME, "TIME");
const withoutIds = (request: string) => withoutTimes(request).replace(OUR_ID, "ID");

/** A cursor's time differs from run to run, and a time that names a run does not, so the closest match is taken. */
function findReply({ replies }: Step, request: string) {
  for (const blur of [String, withoutTimes, withoutIds]) {
    const found = replies.find((each) => blur(each.request) === blur(request));
    if (found) return found;
  }
}

async function askReal({ url, ca }: ReturnType<Options["real"]>, from: IncomingMessage, call: Call): Promise<Reply> {
  const { authorization = "", accept = "*/*", "content-type": type = "application/json" } = from.headers;
  const headers = { ...(authorization && { authorization }), accept, "content-type": type };
  const sending = (url.startsWith("https:") ? httpsRequest : httpRequest)(url + call.path, {
    method: call.method,
    headers,
    agent: false,
    ca,
  });
  const [answer] = (await once(sending.end(call.body), "response")) as [IncomingMessage];
  const kept = KEPT_HEADERS.flatMap((name) => (answer.headers[name] ? [[name, String(answer.headers[name])]] : []));
  return { status: answer.statusCode!, headers: Object.fromEntries(kept), body: await text(answer) };
}

function save(file: string, { steps, bodies }: Recording, scrub: (saved: string) => string) {
  const clean = (saved: string) =>
    scrub(saved)
      .replaceAll(realpathSync(PROGRAMS), "/programs")
      .replaceAll(`"${hostname()}"`, '"worker"')
      .replace(SIGNED_TOKEN, "recorded-token");
  const cleanSteps = steps.map((step) => ({
    ...step,
    result: step.result === undefined ? undefined : JSON.parse(clean(JSON.stringify(step.result))),
  }));
  const lines = (list: unknown[]) => list.map((each) => JSON.stringify(each)).join(",\n");
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `{"steps":[\n${lines(cleanSteps)}\n],"bodies":[\n${lines(bodies.map(clean))}\n]}\n`);
}

export type RecordedSystem = Awaited<ReturnType<typeof recordedSystem>>;

export async function recordedSystem({
  name,
  real,
  changes = ({ method }) => method !== "GET",
  scrub = String,
}: Options) {
  const file = join(import.meta.dirname, "../recordings", `${name}.json`);
  const recording: Recording = IS_REAL
    ? { steps: [{ name: "start", endedAt: Date.now(), replies: [] }], bodies: [] }
    : JSON.parse(readFileSync(file, "utf8"));
  const clock = testClock(IS_REAL ? undefined : recording.steps[0]!.endedAt);
  const calls: Call[] = [];
  /** From an ID in the recording to the one that stands for it in this run. */
  const ids = new Map<string, string>();
  let position = 0;
  let meddler: Meddler = (_, forward) => forward();
  let moving: { rested: Promise<void>; rest: () => void } | null = null;

  function beginMoving() {
    let rest = () => {};
    const rested = new Promise<void>((resolve) => (rest = resolve));
    moving ??= { rested, rest };
  }

  const withOurIds = (saved: string) => saved.replace(OUR_ID, (id) => ids.get(id) ?? id);

  function replay(step: Step, call: Call): Reply {
    const request = lineOf(call);
    const known = step.replies.map((each) => ({ ...each, request: withOurIds(each.request) }));
    const found = findReply({ ...step, replies: known }, request);
    if (!found) {
      console.error(`${name} has no reply after "${step.name}" to ${request}`);
      return { status: 599, body: "This request is not in the recording." };
    }
    const ours = request.match(OUR_ID) ?? [];
    for (const [at, id] of (found.request.match(OUR_ID) ?? []).entries()) {
      ids.set(id, ours[at]!).set(id.replaceAll("-", ""), ours[at]!.replaceAll("-", ""));
    }
    return { ...found, body: withOurIds(recording.bodies[found.body]!) };
  }

  async function record(step: Step, from: IncomingMessage, call: Call): Promise<Reply> {
    const reply = await askReal(real(), from, call);
    const { bodies } = recording;
    const request = lineOf(call);
    if (!step.replies.some((each) => each.request === request)) {
      const body = bodies.includes(reply.body) ? bodies.indexOf(reply.body) : bodies.push(reply.body) - 1;
      step.replies.push({ request, ...reply, body });
    }
    return reply;
  }

  const proxy = createServer(async (request, response) => {
    // The sender may be killed half-way.
    const body = await text(request).catch(() => null);
    if (body === null) return;
    const call = { method: request.method!, path: request.url!, body };
    // Counted before it waits, so that a change which is sent twice always shows.
    calls.push(call);
    while (moving) await moving.rested;
    const step = recording.steps[position]!;
    const forward = async () => {
      if (changes(call)) beginMoving();
      return IS_REAL ? record(step, request, call) : replay(step, call);
    };
    const reply = await meddler(call, forward).catch(() => "drop" as const);
    if (reply === "drop") response.destroy();
    else if (reply !== "never") response.writeHead(reply.status, reply.headers).end(reply.body);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");

  return {
    /** The address that Resumegate is given. */
    url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    /** For the server. */
    clock,
    calls,
    /** The requests so far that ask for a change. */
    changes: () => calls.filter(changes),
    /** Stands between Resumegate and the system from now on. With no argument, it steps aside. */
    meddle(next: Meddler = (_, forward) => forward()) {
      meddler = next;
    },
    /** `act` brings the real system to its next rest. What it returns is JSON, which a replay returns in its place. */
    async step<Result>(stepName: string, act: () => Promise<Result>): Promise<Result> {
      beginMoving();
      const result = IS_REAL ? await act() : undefined;
      if (IS_REAL) recording.steps.push({ name: stepName, endedAt: clock.now(), result, replies: [] });
      const step = recording.steps[++position];
      if (step?.name !== stepName) throw new Error(`${name} has no step "${stepName}" here. Record it again.`);
      if (step.endedAt > clock.now()) await clock.set(step.endedAt);
      moving?.rest();
      moving = null;
      return step.result === undefined ? (undefined as Result) : JSON.parse(withOurIds(JSON.stringify(step.result)));
    },
    /** Call it once the scenario has passed. */
    keep() {
      if (IS_REAL && process.env.RECORD) save(file, recording, scrub);
    },
    close: () => proxy.close().closeAllConnections(),
  };
}
