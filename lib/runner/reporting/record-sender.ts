import type { RenewalAnswer } from "@/lib/protocol/leases";
import { retryPolicy, type Host } from "@/lib/runner/config/host";
import { Journal, type RunName, type RunRecord } from "@/lib/runner/state/journal";
import { sendUnsentDefinition } from "@/lib/runner/state/known-job";
import { jobFolder, type StoredJob } from "@/lib/runner/state/period-folder";
import { deliver, isRejection, noteSettled, outline, type FiledEntry } from "./deliver";
import { ITEM_CHANGES, ItemSender, type Urgency } from "./item-sender";

/** A server that was just out of reach gets one short try, so that an outage is waited for only once. */
const ONE_TRY_SECONDS = 2;

/** Takes one run's records to the journal, and from there to the server. */
export class RecordSender {
  readonly journal: Journal;
  readonly items: ItemSender;
  private unsent: FiledEntry[] = [];
  private count = 0;
  private draining = false;
  private readonly closed = new AbortController();

  constructor(
    private readonly host: Host,
    private readonly job: StoredJob,
    name: RunName,
    private outOfReach: boolean,
  ) {
    this.journal = new Journal(job, name);
    this.items = new ItemSender(jobFolder(job), name, (urgency) => (body) => this.post(ITEM_CHANGES, body, urgency));
  }

  /** Gives why the journal did not take it, or null. It waits to be sent either way. */
  add(record: RunRecord): string | null {
    const entry = { number: ++this.count, record };
    this.unsent.push({ ...entry, file: this.journal.file });
    return this.journal.write(entry);
  }

  /** One request at a time, however slow the server is. */
  sendInBackground(): void {
    if (this.draining || this.unsent.length === 0 || this.closed.signal.aborted) return;
    this.draining = true;
    void this.sendAll("background")
      .finally(() => (this.draining = false))
      .then(
        () => this.sendInBackground(),
        () => undefined,
      );
  }

  /** Stores the record and asks whether its run still holds the period. */
  async renew(record: RunRecord, urgency: Urgency, deadline?: number): Promise<RenewalAnswer> {
    const ask = (sent: RunRecord): Promise<RenewalAnswer> =>
      this.post("/leases/renew", { record: sent }, urgency, deadline);
    try {
      const answer = await ask(record);
      const taken = this.unsent.filter((entry) => entry.record === record);
      noteSettled(taken);
      this.forget(taken);
      return answer;
    } catch (error) {
      if (!isRejection(error)) throw error;
      return ask(outline(record, error.message));
    }
  }

  /** Sends all that waits, and throws if some of it still does. */
  async close(urgency: Urgency): Promise<void> {
    this.closed.abort();
    // Items first, or the server would judge the run's end by items that are out of date.
    await this.items.close(urgency);
    await this.sendAll(urgency);
    this.journal.close();
  }

  private sendAll(urgency: Urgency): Promise<void> {
    const post = (records: RunRecord[]): Promise<unknown> => this.post("/records", records, urgency);
    const onSettled = (entries: FiledEntry[]): void => this.forget(entries);
    return deliver({ host: this.host, post, onSettled }, [...this.unsent]);
  }

  private forget(entries: FiledEntry[]): void {
    this.unsent = this.unsent.filter((entry) => !entries.includes(entry));
  }

  private async post<Answer>(path: string, body: object, urgency: Urgency, deadline?: number): Promise<Answer> {
    const { host } = this;
    const oneTry = { giveUp: AbortSignal.abort(), answerSeconds: ONE_TRY_SECONDS };
    const brief = urgency === "background" || (urgency === "brief" && this.outOfReach);
    const waiting = { ...(brief ? oneTry : retryPolicy(host, urgency)), deadline };
    try {
      if (this.outOfReach) await sendUnsentDefinition(host, jobFolder(this.job), waiting);
      const answer = await (urgency === "background"
        ? host.server.callOnce<Answer>("POST", path, { body, signal: this.closed.signal })
        : host.server.call<Answer>("POST", path, { ...waiting, body }));
      this.outOfReach = false;
      return answer;
    } catch (error) {
      if (urgency !== "background" && !isRejection(error)) this.outOfReach = true;
      throw error;
    }
  }
}
