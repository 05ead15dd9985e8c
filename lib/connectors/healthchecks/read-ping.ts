import { z } from "zod";
import { periodName, stageName, storable } from "@/lib/base/fields";
import { MASK } from "@/lib/base/mask-secrets";
import { asReason, type Statement } from "@/lib/base/statement";
import { sourceSays } from "@/lib/protocol/source-says";
import type { Meaning, Sign } from "@/lib/rules/decision/success";

// Other services' clients say in the query how the job went, and often keep doing so when only their address is changed.

type Reader = (value: string) => Meaning | undefined;

function words(meanings: Record<string, Meaning>): Reader {
  const byWord = new Map(Object.entries(meanings));
  return (value) => byWord.get(value);
}

const exitStatus: Reader = (value) => (/^-?\d+$/.test(value) ? (Number(value) ? "failure" : "success") : undefined);

const READERS = new Map<string, Reader>([
  // Uptime Kuma, which takes nothing but `up` for a success
  ["status", words({ up: "success", down: "failure" })],
  // Cronitor
  ["state", words({ run: "running", complete: "success", ok: "success", fail: "failure" })],
  ["status_code", exitStatus],
  // Gatus
  ["success", words({ true: "success", false: "failure" })],
  // Dead Man's Snitch
  ["s", exitStatus],
]);

/** Every value counts, so that a `status=up` left in a copied address cannot hide a `status=down`. */
function statusSigns(parameters: URLSearchParams): Sign[] {
  return [...parameters].flatMap(([name, value]): Sign[] => {
    const read = READERS.get(name);
    if (!read || !value) return [];
    const means = read(value);
    if (means) return [{ means, ...asReason(sourceSays("reported", { what: `${name}=${value.slice(0, 20)}` })) }];
    const reason = /^[\w-]{1,20}$/.test(value)
      ? sourceSays("reportedUnknown", { what: `${name}=${value}` })
      : sourceSays("reportedUnreadable", { name });
    return [{ means: "unknown", ...asReason(reason) }];
  });
}

type Signal = "start" | "success" | "fail" | "log";

export interface Ping {
  address: { uuid: string } | { key: string; slug: string; create: boolean };
  /** What its address says. */
  signal: Signal;
  /** What else it says of how the run went. */
  signs: Sign[];
  posted: boolean;
  exitCode?: number;
  rid?: string;
  stage?: string;
  period?: string;
  orderId?: string;
  log?: string;
}

export const ONLY_A_VISIT =
  "not recorded: this came from a browser, a link preview or a crawler. Use curl, or send a POST.";
export const ONLY_POST = "not recorded: this job takes only POST";

/** What Healthchecks answers, word for word: clients compare these. From "invalid stage" on, they are our own. */
export const STATUS_BY_ANSWER = {
  OK: 200,
  Created: 201,
  "invalid url format": 400,
  "invalid uuid format": 400,
  "not found": 404,
  "ambiguous slug": 409,
  "invalid stage": 400,
  "invalid period": 400,
  "invalid order": 400,
  [ONLY_A_VISIT]: 403,
  [ONLY_POST]: 405,
} as const;

export type PingAnswer = keyof typeof STATUS_BY_ANSWER;

export const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
export const SLUG = /^[a-z0-9_-]{1,100}$/;

const given = (description: string): z.ZodOptional<z.ZodString> => z.string().optional().meta({ description });

export const pingQuery = z.object({
  rid: given("A UUID that pairs a start with its end."),
  create: given("1 makes the job, where the key is right and no job has the slug."),
  stage: given("The stage that begins, has finished or has failed."),
  period: given("The period that a new run works on, where it is not the schedule's."),
  order: given("The ID of the resume order that the run carries out."),
  status: given("As for Uptime Kuma: `up` is a success, `down` a failure, and any other word neither."),
  msg: given("A last line for the log."),
});

function readSignal(word = "0", bare: boolean): Pick<Ping, "signal" | "exitCode"> | PingAnswer {
  if (word === "start" || word === "fail" || word === "log") return { signal: word };
  if (!/^\d+$/.test(word)) return "not found";
  const exitCode = Number(word);
  if (exitCode > 255) return "invalid url format";
  return { signal: exitCode === 0 ? "success" : "fail", ...(!bare && { exitCode }) };
}

/** Something too short to be a key would be found all over the log, and multiply its size. */
function withoutSecret(log: string, secret: string): string {
  return secret.length < 16 ? log : log.replaceAll(secret, MASK);
}

/** `segments` are what follows `/ping/`. Gives the answer where it is no ping. */
export function readPing(
  segments: string[],
  query: z.infer<typeof pingQuery>,
  { posted, body, parameters }: { posted: boolean; body: string; parameters?: URLSearchParams },
): Ping | PingAnswer {
  const [secret = "", slug = ""] = segments;
  const byUuid = UUID.test(secret);
  const [word, ...rest] = segments.slice(byUuid ? 1 : 2);
  if (rest.length > 0 || (!byUuid && !SLUG.test(slug.toLowerCase()))) return "not found";
  if (!byUuid && !SLUG.test(slug)) return "invalid url format";
  const signal = readSignal(word, word === undefined);
  if (typeof signal === "string") return signal;

  if (query.rid && !UUID.test(query.rid)) return "invalid uuid format";
  const stage = query.stage ? stageName.safeParse(query.stage) : undefined;
  if (stage?.error) return "invalid stage";
  const period = query.period ? periodName.safeParse(query.period) : undefined;
  if (period?.error) return "invalid period";
  if (query.order && !UUID.test(query.order)) return "invalid order";
  const log = [body, query.msg].filter(Boolean).join("\n");
  return {
    address: byUuid ? { uuid: secret.toLowerCase() } : { key: secret, slug, create: query.create === "1" },
    ...signal,
    signs: parameters ? statusSigns(parameters) : [],
    posted,
    rid: query.rid?.toLowerCase(),
    stage: stage?.data,
    period: period?.data,
    orderId: query.order?.toLowerCase() || undefined,
    // Viewers read logs, and a shell's trace shows the address that it calls.
    log: log ? withoutSecret(storable(log), secret) : undefined,
  };
}

/** A check's filter on the body of its pings, as it was set in Healthchecks. */
export interface Keywords {
  failure: string[];
  success: string[];
  start: string[];
  /** A body that has none of them is a failure. */
  failByDefault: boolean;
}

/** In Healthchecks' order, and case-sensitive as there. Keywords never overrule a ping that says it is no success. */
export function filterPing(ping: Ping, { failure, success, start, failByDefault }: Keywords): Ping {
  if (ping.signal !== "success") return ping;
  const found = (keywords: string[]): string | undefined => keywords.find((word) => ping.log?.includes(word));
  const failed = (reason: Statement): Ping => ({
    ...ping,
    signs: [{ means: "failure", ...asReason(reason) }, ...ping.signs],
  });
  const word = found(failure);
  if (word) return failed(sourceSays("failureKeyword", { word }));
  if (found(success)) return ping;
  if (found(start)) return { ...ping, signal: "start" };
  if (failByDefault) return failed(sourceSays("noKeyword"));
  return { ...ping, signs: [...ping.signs, { means: "unknown", ...asReason(sourceSays("noKeyword")) }] };
}
