import http from "node:http";
import https from "node:https";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { readServerAddress } from "@/lib/runner/server/server-client";
import { causeOf } from "@/lib/runner/system/cause-of";
import type { Environment } from "@/lib/runner/system/environment";

const DEFAULT_RETRY_SECONDS = 10;
const ANSWER_SECONDS = 30;

export interface Answer {
  status: number;
  /** Empty where the answer was not JSON. */
  body: Record<string, unknown>;
}

export interface Call {
  /** Under /api/v1. */
  path: string;
  /** Makes it a POST. */
  body?: object;
  /** Whether it may be sent again when its answer was lost. */
  repeatable: boolean;
}

/** The way to the server: inside a run the runner's socket, which holds the token, and otherwise its address. */
interface Gateway {
  name: string;
  ask(call: Call): Promise<Answer>;
}

export function openGateway(env: Environment): Gateway {
  const socketPath = env.RESUMEGATE_RUN_SOCKET;
  const { url, token } = socketPath ? { url: "http://runner", token: null } : readServerAddress(env);
  const name = socketPath ? "The server, through the runner," : `The server at ${url}`;
  const retry = env.RESUMEGATE_RETRY_SECONDS?.trim() ?? "";
  const retrySeconds = /^\d+$/.test(retry) ? Number(retry) : DEFAULT_RETRY_SECONDS;
  const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };

  async function ask({ path, body, repeatable }: Call): Promise<Answer> {
    const deadline = performance.now() + retrySeconds * 1000;
    const options = { socketPath: socketPath || undefined, headers, method: body ? "POST" : "GET" };
    for (let wait = 100; ; wait = Math.min(wait * 2, 2000)) {
      try {
        const answer = await exchange(`${url.replace(/\/+$/, "")}/api/v1${path}`, options, body);
        if (answer.status < 500 && answer.status !== 429) return answer;
        throw new Error(typeof answer.body.detail === "string" ? answer.body.detail : `it answered ${answer.status}`);
      } catch (error) {
        if (!repeatable || performance.now() >= deadline) {
          throw new Error(`${name} cannot be reached (${causeOf(error)}).`, { cause: error });
        }
        await sleep(wait);
      }
    }
  }
  return { name, ask };
}

async function exchange(url: string, options: http.RequestOptions, body: object | undefined): Promise<Answer> {
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    // No kept connection: one that the server closed during a long action would fail the call after it.
    const settings = { ...options, agent: false, timeout: ANSWER_SECONDS * 1000 };
    const request = (/^https:/i.test(url) ? https : http).request(url, settings, resolve);
    request.on("error", reject).on("timeout", () => request.destroy(new Error(`no answer within ${ANSWER_SECONDS} s`)));
    request.end(body && JSON.stringify(body));
  });
  const text = await readText(response);
  const status = response.statusCode ?? 0;
  try {
    return { status, body: Object(JSON.parse(text)) as Answer["body"] };
  } catch {
    return { status, body: {} };
  }
}
