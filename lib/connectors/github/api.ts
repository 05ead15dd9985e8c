import { z } from "zod";
import { memoize } from "@/lib/base/collections";
import { digest } from "@/lib/base/digest";
import { cutTo } from "@/lib/base/fields";
import { maskSecrets } from "@/lib/base/mask-secrets";
import type { Statement } from "@/lib/base/statement";
import { stopEarly } from "@/lib/base/stop-early";
import { SourceFault } from "@/lib/core/sources/connector";
import { getOnce, postOnce, type Delivery, type Reply } from "@/lib/platform/outgoing/post-once";
import { appJwt } from "./app-jwt";
import { RateLimit } from "./rate-limit";
import { ReplyCache, type Page } from "./reply-cache";
import { say } from "./say";
import { apiRootOf, type GithubSettings } from "./settings";

/** The newest that every supported Enterprise Server has. */
const API_VERSION = "2022-11-28";
const READ_SECONDS = 30;
const CALL_SECONDS = 15;
const REPLY_BYTES = 32 * 1024 * 1024;
const MOST_REDIRECTS = 3;
/** An installation's token lasts an hour. */
const TOKEN_USE_MS = 50 * 60_000;

/** One thing could not be read, and others may still be. Any other fault ends the whole reading. */
export class Unreadable extends SourceFault {}
export class NotFound extends Unreadable {}

interface Session {
  limit: RateLimit;
  cache: ReplyCache;
  installation?: { token: string; madeAt: number };
}

const sessionOf = memoize<string, Session>(100, () => ({ limit: new RateLimit(), cache: new ReplyCache() }));

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function refusalIn({ status, body }: Reply): Statement {
  if (status === 401) return say("credentialsRefused");
  const { message } = z.object({ message: z.string() }).safeParse(jsonIn(body)).data ?? {};
  return message ? say("refused", { status, message: cutTo(maskSecrets(message), 200) }) : say("status", { status });
}

function valueIn<Value>({ body }: Reply, schema: z.ZodType<Value>): Value {
  const json = jsonIn(body);
  if (json === undefined) throw new Unreadable(say("notJson"));
  const parsed = stopEarly(schema).safeParse(json);
  if (parsed.success) return parsed.data;
  throw new Unreadable(say("notUnderstood", { place: parsed.error.issues[0]?.path.join(".") ?? "" }));
}

export function answerIn(delivery: Delivery): Reply {
  if (delivery.outcome === "answered") return delivery;
  throw new SourceFault(say("unreachable", { cause: delivery.statement ?? delivery.cause }));
}

/** GitHub's REST API for one source. A path begins with a slash, and is always read with the same schema. */
export class Api {
  private readonly root: string;
  private readonly session: Session;

  constructor(
    readonly settings: GithubSettings,
    private readonly signal?: AbortSignal,
  ) {
    const { url, token, appId, installationId, privateKey } = settings;
    this.root = apiRootOf(url);
    this.session = sessionOf(digest(JSON.stringify([this.root, token, appId, installationId, privateKey])));
  }

  get limit(): RateLimit {
    return this.session.limit;
  }

  /** Null for a 404, which is also how GitHub refuses access. A reply that is newer than `freshMs` is used again. */
  async find<Value>(path: string, schema: z.ZodType<Value>, freshMs = 0): Promise<Value | null> {
    return (await this.page(this.root + path, schema, freshMs))?.value ?? null;
  }

  async get<Value>(path: string, schema: z.ZodType<Value>, freshMs = 0): Promise<Value> {
    const value = await this.find(path, schema, freshMs);
    if (value === null) throw new NotFound(say("notFound"));
    return value;
  }

  async *pages<Value>(path: string, schema: z.ZodType<Value>, freshMs = 0): AsyncGenerator<Page<Value>> {
    const asked = new Set<string>();
    for (let url: string | undefined = this.root + path; url;) {
      if (asked.has(url)) throw new Unreadable(say("samePage"));
      asked.add(url);
      const page: Page<Value> | null = await this.page(url, schema, freshMs);
      if (!page) throw new NotFound(say("notFound"));
      yield page;
      url = page.next;
    }
  }

  /** All of a list that GitHub gives under `field`, beside its count. */
  async list<Item>(path: string, field: string, item: z.ZodType<Item>, freshMs = 0): Promise<Item[]> {
    const schema = z.object({ total_count: z.int(), [field]: z.array(item) });
    const items: Item[] = [];
    let count = 0;
    for await (const { value } of this.pages(`${path}?per_page=100`, schema, freshMs)) {
      items.push(...(value[field] as Item[]));
      count = value.total_count as number;
    }
    if (items.length < count) throw new Unreadable(say("listCutShort"));
    return items;
  }

  /** Follows redirects within the API. One that leads elsewhere is given back, because the token must not go there. */
  async request(path: string, headers: Record<string, string> = {}): Promise<Reply> {
    let url = path.startsWith("/") ? this.root + path : path;
    for (let redirects = 0; ; redirects++) {
      let reply = await this.getOnce(url, headers);
      // An installation's token can be revoked before it expires.
      if (reply.status === 401 && this.settings.auth === "app") reply = await this.getOnce(url, headers);
      const moved = [301, 302, 307].includes(reply.status) && this.ownAddress(reply.headers.location);
      if (!moved || redirects === MOST_REDIRECTS) return reply;
      url = moved;
    }
  }

  /** Sent once, whatever comes of it. It throws only where GitHub has certainly done nothing. */
  async post(path: string, body: object): Promise<Delivery> {
    const delivery = await this.postAs(await this.token(), path, body, this.settings.timeoutSeconds ?? CALL_SECONDS);
    if (delivery.outcome === "answered") this.note(delivery);
    return delivery;
  }

  private async page<Value>(url: string, schema: z.ZodType<Value>, freshMs: number): Promise<Page<Value> | null> {
    const known = this.session.cache.get(url);
    if (known && Math.abs(Date.now() - known.checkedAt) < freshMs) return known as Page<Value>;
    const reply = await this.request(url, known?.etag ? { "if-none-match": known.etag } : {});
    if (known && reply.status === 304) return Object.assign(known, { checkedAt: Date.now() }) as Page<Value>;
    if (reply.status === 404) return null;
    if (reply.status !== 200) throw new (reply.status === 401 ? SourceFault : Unreadable)(refusalIn(reply));

    const [, linked] = /<([^>]+)>;\s*rel="next"/.exec(String(reply.headers.link)) ?? [];
    const page = { value: valueIn(reply, schema), next: this.ownAddress(linked) };
    if (linked && !page.next) throw new Unreadable(say("pageElsewhere"));
    this.session.cache.set(url, { ...page, etag: reply.headers.etag ?? "", checkedAt: Date.now() });
    return page;
  }

  private ownAddress(url: string | undefined): string | undefined {
    return url?.startsWith(`${this.root}/`) ? url : undefined;
  }

  private async headersFor(token: string): Promise<Record<string, string>> {
    this.signal?.throwIfAborted();
    await this.limit.takeTurn(this.signal);
    return {
      accept: "application/vnd.github+json",
      authorization: `Bearer ${token}`,
      "user-agent": "Resumegate",
      "x-github-api-version": API_VERSION,
    };
  }

  private note(reply: Reply): Reply {
    if (reply.status === 401) this.session.installation = undefined;
    this.limit.note(reply);
    return reply;
  }

  private async getOnce(url: string, more: Record<string, string>): Promise<Reply> {
    const headers = { ...(await this.headersFor(await this.token())), ...more };
    return this.note(answerIn(await getOnce({ url, headers, timeoutSeconds: READ_SECONDS, replyBytes: REPLY_BYTES })));
  }

  private async postAs(token: string, path: string, body: object, timeoutSeconds: number): Promise<Delivery> {
    const headers = { ...(await this.headersFor(token)), "content-type": "application/json" };
    const url = this.root + path;
    return postOnce({ url, headers, body: JSON.stringify(body), timeoutSeconds, replyBytes: REPLY_BYTES });
  }

  private async token(): Promise<string> {
    const { settings, session } = this;
    if (settings.auth === "token") return settings.token ?? "";
    const { installation } = session;
    if (installation && Math.abs(Date.now() - installation.madeAt) < TOKEN_USE_MS) return installation.token;

    const path = `/app/installations/${settings.installationId}/access_tokens`;
    const reply = this.note(answerIn(await this.postAs(appJwt(settings), path, {}, READ_SECONDS)));
    if (reply.status === 401) throw new SourceFault(say("appRefused"));
    if (reply.status === 404) throw new SourceFault(say("noInstallation"));
    if (reply.status !== 201) throw new SourceFault(refusalIn(reply));
    const { token } = valueIn(reply, z.object({ token: z.string().regex(/^[!-~]+$/) }));
    session.installation = { token, madeAt: Date.now() };
    return token;
  }
}
