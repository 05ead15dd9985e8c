// A stand-in for GitHub, at the addresses of an Enterprise Server. schemas.ts checks it against GitHub's own schemas.
import { generateKeyPairSync, randomUUID, verify } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { playActions, shaOf } from "./actions";
import { NOT_FOUND, endpointsOf, refusal, type Answer } from "./endpoints";

export const TOKEN = "a-token-of-the-stand-in";
export const APP = { appId: "Iv23standin", installationId: "42" };
const HOUR_MS = 3_600_000;

export interface Exchange {
  method: string;
  /** Under the API's root, with its query. */
  path: string;
  body?: unknown;
  answer: Answer;
}

/** Takes the place of the usual answer, which it can ask for. It answers nothing where it gives `hang`. */
type Meddler = (request: string, usual: () => Answer) => Answer | { raw: string } | "hang" | undefined;

async function listen(listener: RequestListener) {
  const http = createServer(listener);
  await once(http.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}`,
    async stop() {
      http.close().closeAllConnections();
      await once(http, "close");
    },
  };
}

let keys: ReturnType<typeof makeKeys> | undefined;
const makeKeys = () => generateKeyPairSync("rsa", { modulusLength: 2048 });
/** In the form in which GitHub hands it out. */
export const privateKey = () => String((keys ??= makeKeys()).privateKey.export({ type: "pkcs1", format: "pem" }));

function isOurApp(jwt: string, now: number): boolean {
  const [header = "", claims = "", signature = ""] = jwt.split(".");
  const signed = Buffer.from(`${header}.${claims}`);
  if (!keys || !verify("sha256", signed, keys.publicKey, Buffer.from(signature, "base64url"))) return false;
  const [{ alg }, { iat, exp, iss }] = [header, claims].map((part) => JSON.parse(`${Buffer.from(part, "base64url")}`));
  return alg === "RS256" && iss === APP.appId && iat * 1000 <= now && exp * 1000 > now && exp * 1000 <= now + 600_000;
}

export type Github = Awaited<ReturnType<typeof startGithub>>;

export async function startGithub(now = Date.now) {
  const actions = playActions(now);
  /** All that it has answered in its usual way. */
  const exchanges: Exchange[] = [];
  /** Each request as `METHOD /path`, however it was answered. */
  const requests: string[] = [];
  const installationTokens = new Map<string, number>();
  const hidden = new Set<string>();
  const hourly = { limit: 5000, used: 0, resetAt: now() + HOUR_MS };
  const logs = { text: "", headers: [] as IncomingMessage["headers"][] };
  const meddling: { with?: Meddler } = {};

  const storage = await listen(({ headers }, response) => {
    logs.headers.push(headers);
    const from = /^bytes=(\d+)-$/.exec(headers.range ?? "")?.[1];
    const content = Buffer.from(logs.text).subarray(Number(from ?? 0));
    response.writeHead(logs.text ? (from ? 206 : 200) : 404, { "content-length": content.length }).end(content);
  });

  function signIn(path: string, jwt: string): Answer {
    if (!isOurApp(jwt, now())) return refusal(401, "A JSON web token could not be decoded");
    if (path !== `/app/installations/${APP.installationId}/access_tokens`) return NOT_FOUND;
    const token = `ghs_${randomUUID()}`;
    installationTokens.set(token, now() + HOUR_MS);
    return { status: 201, json: { token, expires_at: new Date(now() + HOUR_MS).toISOString() } };
  }

  function answerTo({ method = "", headers, url: address = "" }: IncomingMessage, path: string, body: unknown): Answer {
    const token = headers.authorization?.replace("Bearer ", "") ?? "";
    if (!headers["user-agent"]) return refusal(403, "Please make sure your request has a User-Agent header");
    if (headers["x-github-api-version"] !== "2022-11-28") return refusal(400, "Unsupported API version");
    if (path.startsWith("/app/")) return signIn(path, token);
    const isInstallation = (installationTokens.get(token) ?? 0) > now();
    if (token !== TOKEN && !isInstallation) return refusal(401, "Bad credentials");
    if (path.startsWith(isInstallation ? "/user" : "/installation")) return refusal(403, "Resource not accessible");

    if (now() >= hourly.resetAt) Object.assign(hourly, { used: 0, resetAt: now() + HOUR_MS });
    if (hourly.used >= hourly.limit) return refusal(403, "API rate limit exceeded");
    const visible = actions.repositories.filter(({ fullName }) => !hidden.has(fullName));
    const answer = endpoints(method, new URL(api.url + address), body, visible);
    const etag = answer.status === 200 && `W/"${shaOf(token + JSON.stringify(answer))}"`;
    if (etag && etag === headers["if-none-match"]) return { status: 304 };
    hourly.used += 1;
    return { ...answer, headers: { ...answer.headers, ...(etag && { etag }) } };
  }

  const api = await listen(async (request, response) => {
    const [method = "", path] = [request.method, request.url!.replace("/api/v3", "")];
    const body = JSON.parse((await text(request)) || "null") ?? undefined;
    requests.push(`${method} ${path}`);
    const usual = () => {
      const answer = answerTo(request, path, body);
      exchanges.push({ method, path, body, answer });
      return answer;
    };
    const answer = meddling.with?.(`${method} ${path}`, usual) ?? usual();
    if (answer === "hang") return;
    if ("raw" in answer) return void response.end(answer.raw);
    response.writeHead(answer.status, {
      date: new Date(now()).toUTCString(),
      "x-ratelimit-limit": hourly.limit,
      "x-ratelimit-remaining": hourly.limit - hourly.used,
      "x-ratelimit-reset": Math.ceil(hourly.resetAt / 1000),
      ...answer.headers,
    });
    response.end(JSON.stringify(answer.json));
  });
  const endpoints = endpointsOf(actions, api.url, storage.url, now);

  return {
    ...actions,
    url: api.url,
    exchanges,
    requests,
    installationTokens,
    /** The repositories to which nobody has access. */
    hidden,
    hourly,
    logs,
    meddle: (meddler?: Meddler) => void (meddling.with = meddler),
    /** The calls that could start something, without the repository and the IDs. */
    calls: () => requests.flatMap((each) => /^POST .*\/actions\/(.*)/.exec(each)?.[1]?.replace(/\d+/, "ID") ?? []),
    stop: async () => void (await Promise.all([api.stop(), storage.stop()])),
  };
}
