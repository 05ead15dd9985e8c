import { hostname } from "node:os";
import { storable } from "@/lib/base/fields";
import { asReason, joinPhrases, textOf, type Statement } from "@/lib/base/statement";
import type { HermesOrder } from "@/lib/protocol/hermes/sync-schema";
import { sourceSays } from "@/lib/protocol/source-says";
import type { Host } from "@/lib/runner/config/host";
import { isRefused } from "@/lib/runner/server/server-client";
import { causeOf } from "@/lib/runner/system/cause-of";
import { callRun, type CallEnd } from "./hermes-command";
import type { ProfileSync } from "./profile-sync";
import type { ProfileReading } from "./read-profile";
import { isPlainId } from "./values";

interface Call {
  order: HermesOrder;
  claim: string;
  sync: ProfileSync;
  ended?: { at: number; end: CallEnd };
}

/** `hermes cron run` checks none of this: it exits with 0 for a job that it does not run, and starts one that is running. */
function reasonToDecline(jobId: string, { jobs, attempts }: ProfileReading): Statement | null {
  const job = jobs.find(({ id }) => id === jobId);
  const live = attempts.find(({ attempt }) => attempt.jobId === jobId && attempt.alive)?.attempt;
  if (!job?.listed || !isPlainId(jobId)) return sourceSays("hermesJobGone");
  if (job.paused) return sourceSays("hermesJobPaused");
  if (!job.schedule) return sourceSays("hermesJobEnded");
  if (job.pendingRetry) return sourceSays("hermesWillRerun");
  return live ? sourceSays("hermesStillRunning", { id: live.id, pid: live.pid ?? "?" }) : null;
}

/** The claim is on the server's disk before Hermes is called, and only one asker ever gets it. So no call is made twice. */
export class Resumes {
  private readonly calls = new Set<Call>();
  /** A server that was restored from a backup may offer an order again. */
  private readonly taken = new Set<string>();

  constructor(private readonly host: Host) {}

  async carryOut(order: HermesOrder, sync: ProfileSync, reading: ProfileReading): Promise<void> {
    if (this.taken.has(order.id) || this.host.signal.aborted) return;
    const what = `${order.job}, ${order.period}`;
    const underWay = [...this.calls].some((call) => call.order.job === order.job && !call.ended);
    const refusal = underWay ? sourceSays("hermesBusy") : reasonToDecline(order.hermesJobId, reading);
    try {
      const { claim } = await this.host.server.callOnce<{ claim: string }>("POST", `/orders/${order.id}/claim`, {
        body: { agent: hostname() },
      });
      this.taken.add(order.id);
      const call: Call = { order, claim, sync };
      this.calls.add(call);
      if (refusal) {
        call.ended = { at: 0, end: { started: false, cause: refusal } };
        return;
      }
      this.host.say(`Resuming ${what}: hermes cron run ${order.hermesJobId}`);
      void callRun(sync.settings.hermes, sync.settings.profile.home, order.hermesJobId).then((end) => {
        call.ended = { at: Date.now(), end };
      });
    } catch (error) {
      this.host.say(`Could not claim the resume request for ${what}. ${causeOf(error)}`);
    }
  }

  /** Tells of the calls that had ended before the ledger was read: if one added an attempt, the server has it by now. */
  async reportEnds(sync: ProfileSync, { readAt }: ProfileReading): Promise<void> {
    for (const call of this.calls) {
      if (call.sync !== sync || !call.ended || call.ended.at >= Date.parse(readAt)) continue;
      const { end } = call.ended;
      const reason = end.started
        ? joinPhrases([sourceSays("hermesNoAttempt", { how: end.how }), storable(end.said)])
        : end.cause;
      const path = `/orders/${call.order.id}/${end.started ? "unknown" : "decline"}`;
      try {
        await this.host.server.callOnce("POST", path, { body: { claim: call.claim, ...asReason(reason) } });
        this.host.say(`${call.order.job}, ${call.order.period}: ${textOf(reason)}`);
      } catch (error) {
        // The order has moved on: as a rule, its attempt has come.
        if (!isRefused(error, 404, 409)) throw error;
      }
      this.calls.delete(call);
    }
  }
}
