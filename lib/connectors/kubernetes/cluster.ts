// The official client makes each request and signs it. It is sent through our own way out, because the client's has no
// limit of time or size, follows redirects, and cannot tell a request that never left from one that got no answer.
import { setTimeout as sleep } from "node:timers/promises";
import { ServerConfiguration, createConfiguration, type RequestContext } from "@kubernetes/client-node";
import { AuthorizationV1ApiRequestFactory } from "@kubernetes/client-node/dist/gen/apis/AuthorizationV1Api.js";
import { BatchV1ApiRequestFactory } from "@kubernetes/client-node/dist/gen/apis/BatchV1Api.js";
import { CoreV1ApiRequestFactory } from "@kubernetes/client-node/dist/gen/apis/CoreV1Api.js";
import { z } from "zod";
import { chunks } from "@/lib/base/collections";
import { cutTo } from "@/lib/base/fields";
import { maskSecrets } from "@/lib/base/mask-secrets";
import type { Statement } from "@/lib/base/statement";
import { stopEarly } from "@/lib/base/stop-early";
import { SourceFault, notSent } from "@/lib/core/sources/connector";
import { getOnce, postOnce, type Delivery, type Reply } from "@/lib/platform/outgoing/post-once";
import { credentialsOf } from "./credentials";
import {
  cronJobReply,
  cronJobWithTemplate,
  jobReply,
  podReply,
  type CronJob,
  type Job,
  type JobTemplate,
  type Pod,
} from "./replies";
import { say } from "./say";
import type { Settings } from "./settings";

const READ_SECONDS = 30;
const CREATE_SECONDS = 15;
const REPLY_BYTES = 16 * 1024 * 1024;
const PER_PAGE = 200;
const JOBS_PER_SELECTOR = 40;
const LOG_LINES = 200;
const MOST_TRIES = 3;
/** A busy API server asks for a second or two. A longer wait ends the reading. */
const SHORT_WAIT_SECONDS = 2;
const USUAL_WAIT_SECONDS = 30;
/** Kubernetes gives these before it stores anything. */
const NOT_CREATED = [400, 401, 403, 404, 405, 413, 415, 422, 429];

/** The rights do not reach that far, which may be so for one namespace alone. */
export class Forbidden extends SourceFault {}

const parseJson = (text: string): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
};

function waitAsked({ headers }: Reply): number {
  const asked = headers["retry-after"] ?? "";
  const seconds = /^\d+$/.test(asked) ? Number(asked) : (Date.parse(asked) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? USUAL_WAIT_SECONDS : Math.min(Math.max(0, seconds), 86_400);
}

function faultOf(reply: Reply, forbidden: Statement): SourceFault {
  const { status } = reply;
  if (status === 401) return new SourceFault(say("credentialsRefused"));
  if (status === 403) return new Forbidden(forbidden);
  if (status === 429) return new SourceFault(say("tooManyRequests"), new Date(Date.now() + waitAsked(reply) * 1000));
  return new SourceFault(say(status >= 300 && status < 400 ? "redirects" : "badStatus", { status }));
}

function understood<Value>(schema: z.ZodType<Value>, { body }: Reply, resource: string): Value {
  const json = parseJson(body);
  if (json === undefined) throw new SourceFault(say("notJson"));
  const { data, error } = stopEarly(schema).safeParse(json);
  if (error) throw new SourceFault(say("notUnderstood", { resource, place: error.issues[0]?.path.join(".") ?? "" }));
  return data;
}

interface Listing<Item> {
  kind: "CronJob" | "Job" | "Pod";
  /** All of them, where it is empty. */
  namespace: string;
  request(): Promise<RequestContext>;
  query?: Record<string, string>;
  item: z.ZodType<Item>;
}

/** The calls that one reading or one resume makes. */
export class Cluster {
  private readonly batch: BatchV1ApiRequestFactory;
  private readonly core: CoreV1ApiRequestFactory;
  private readonly authorization: AuthorizationV1ApiRequestFactory;

  constructor(
    private readonly settings: Settings,
    private readonly signal?: AbortSignal,
  ) {
    const credentials = credentialsOf(settings);
    const configuration = createConfiguration({
      baseServer: new ServerConfiguration(credentials.getCurrentCluster()?.server ?? "", {}),
      authMethods: { default: credentials },
    });
    this.batch = new BatchV1ApiRequestFactory(configuration);
    this.core = new CoreV1ApiRequestFactory(configuration);
    this.authorization = new AuthorizationV1ApiRequestFactory(configuration);
  }

  private async send(make: () => Promise<RequestContext>, timeoutSeconds: number): Promise<Delivery> {
    try {
      const request = await make();
      const call = { url: request.getUrl(), headers: request.getHeaders(), agent: request.getAgent() };
      const [limits, body] = [{ timeoutSeconds, replyBytes: REPLY_BYTES }, request.getBody()];
      return await (typeof body === "string"
        ? postOnce({ ...call, ...limits, body })
        : getOnce({ ...call, ...limits }));
    } catch (error) {
      // Before any connection: the service account's files are missing, or a certificate is not one.
      const { code = "" } = error as NodeJS.ErrnoException;
      const cause = say(this.settings.access === "inCluster" ? "noServiceAccount" : "badCertificate", { code });
      throw new SourceFault(cause);
    }
  }

  /** For a request that changes nothing, and so may be made again. */
  private async ask(make: () => Promise<RequestContext>): Promise<Reply> {
    for (let tries = 1; ; tries++) {
      this.signal?.throwIfAborted();
      const reply = await this.send(make, READ_SECONDS);
      if (reply.outcome !== "answered")
        throw new SourceFault(say("unreachable", { cause: reply.statement ?? reply.cause }));
      if (reply.status !== 429 || tries === MOST_TRIES || waitAsked(reply) > SHORT_WAIT_SECONDS) return reply;
      await sleep(waitAsked(reply) * 1000, undefined, { signal: this.signal });
    }
  }

  private async list<Item>(listing: Listing<Item>, tries = 1): Promise<Item[]> {
    const { kind, namespace, request, query, item } = listing;
    const resource = `${kind}s`;
    const page = z.object({
      kind: z.literal(`${kind}List`),
      metadata: z.object({ continue: z.string().optional() }),
      items: z.array(item),
    });
    const [items, places] = [[] as Item[], new Set<string>()];
    for (let place: string | undefined; ;) {
      const asked = Object.entries({ ...query, limit: String(PER_PAGE), ...(place && { continue: place }) });
      const reply = await this.ask(async () => {
        const made = await request();
        for (const [name, value] of asked) made.setQueryParam(name, value);
        return made;
      });
      // The snapshot that the pages were of has gone. To go on in a newer one could miss a Job.
      if (reply.status === 410 && place && tries < MOST_TRIES) return this.list(listing, tries + 1);
      if (reply.status !== 200)
        throw faultOf(
          reply,
          namespace ? say("mayNotList", { resource, namespace }) : say("mayNotListAll", { resource }),
        );
      const { metadata, items: more } = understood(page, reply, resource);
      items.push(...more);
      place = metadata.continue;
      if (!place) return items;
      if (places.has(place)) throw new SourceFault(say("samePage"));
      places.add(place);
    }
  }

  cronJobs(namespace: string): Promise<CronJob[]> {
    const request = (): Promise<RequestContext> =>
      namespace ? this.batch.listNamespacedCronJob(namespace) : this.batch.listCronJobForAllNamespaces();
    return this.list({ kind: "CronJob", namespace, request, item: cronJobReply });
  }

  /** By a list, so that it needs no right of its own. */
  async cronJob(namespace: string, name: string): Promise<{ cronJob: CronJob; template: JobTemplate } | undefined> {
    const request = (): Promise<RequestContext> => this.batch.listNamespacedCronJob(namespace);
    const query = { fieldSelector: `metadata.name=${name}` };
    const found = await this.list({ kind: "CronJob", namespace, request, query, item: cronJobWithTemplate });
    return found.find(({ cronJob }) => cronJob.metadata.name === name);
  }

  jobs(namespace: string): Promise<Job[]> {
    const request = (): Promise<RequestContext> =>
      namespace ? this.batch.listNamespacedJob(namespace) : this.batch.listJobForAllNamespaces();
    return this.list({ kind: "Job", namespace, request, item: jobReply });
  }

  async podsOf(namespace: string, jobNames: string[]): Promise<Pod[]> {
    const request = (): Promise<RequestContext> => this.core.listNamespacedPod(namespace);
    const pods: Pod[][] = [];
    for (const names of chunks(jobNames.toSorted(), JOBS_PER_SELECTOR)) {
      const query = { labelSelector: `job-name in (${names.join()})` };
      pods.push(await this.list({ kind: "Pod", namespace, request, query, item: podReply }));
    }
    return pods.flat();
  }

  /** In every namespace, where it is empty. Anyone who has signed in may ask this of themselves. */
  async mayCreateJobs(namespace: string): Promise<boolean> {
    const spec = { resourceAttributes: { verb: "create", group: "batch", resource: "jobs", namespace } };
    const reply = await this.ask(() => this.authorization.createSelfSubjectAccessReview({ spec }));
    if (reply.status === 403) return false;
    if (reply.status >= 300) throw faultOf(reply, say("badStatus", { status: reply.status }));
    return understood(z.object({ status: z.object({ allowed: z.boolean() }) }), reply, "rights").status.allowed;
  }

  /** Null where the Pod, the container or its log has gone. */
  async log(namespace: string, pod: string, container: string, previous: boolean): Promise<string | null> {
    const reply = await this.ask(async () => {
      const request = await this.core.readNamespacedPodLog(pod, namespace, container);
      request.setQueryParam("tailLines", String(LOG_LINES));
      request.setQueryParam("previous", String(previous));
      return request;
    });
    if ([204, 400, 404].includes(reply.status)) return null;
    if (reply.status !== 200) throw faultOf(reply, say("mayNotReadLogs", { namespace }));
    return reply.body;
  }

  /** One request, whatever becomes of it. */
  async createJob(namespace: string, job: object): Promise<Delivery> {
    const delivery = await this.send(async () => {
      const request = await this.batch.createNamespacedJob(namespace, {});
      // The client would leave out the fields that it does not know, and so run another Pod than the template's.
      request.setBody(JSON.stringify(job));
      return request;
    }, this.settings.timeoutSeconds ?? CREATE_SECONDS);
    if (delivery.outcome !== "answered") return delivery;
    const { data } = z
      .object({ reason: z.string().optional(), message: z.string() })
      .safeParse(parseJson(delivery.body));
    // Something on the way has sent it twice. The name is the order's, so the Job that exists is this one.
    if (delivery.status === 409 && data?.reason === "AlreadyExists") return { ...delivery, status: 200 };
    if (!NOT_CREATED.includes(delivery.status)) return delivery;
    const message = cutTo(maskSecrets(data?.message ?? ""), 400);
    return notSent(say("jobRefused", { status: delivery.status, message }));
  }
}
