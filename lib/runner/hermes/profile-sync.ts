import { hostname } from "node:os";
import {
  MOST_ATTEMPTS_AT_ONCE,
  type HermesAttempt,
  type HermesSync,
  type SyncReceipt,
} from "@/lib/protocol/hermes/sync-schema";
import type { Host } from "@/lib/runner/config/host";
import { causeOf } from "@/lib/runner/system/cause-of";
import type { Profile } from "./find-profiles";
import { askDoctor, type Hermes } from "./hermes-command";
import { readOutput } from "./read-output";
import { readProfile, type ProfileReading } from "./read-profile";

const MOST_BYTES_AT_ONCE = 2_000_000;
const ASK_DOCTOR_AGAIN_MS = 600_000;
/** So that a server which was restored from a backup is made whole again. */
const SEND_ALL_AGAIN_MS = 3_600_000;
const ANSWER_SECONDS = 120;

interface SyncSettings {
  source: string;
  profile: Profile;
  hermes: Hermes;
  watching: boolean;
}

export type SyncResult =
  | { outcome: "synced"; reading: ProfileReading; receipt: SyncReceipt }
  | { outcome: "empty" }
  | { outcome: "unreadable"; fault: string };

function* inParts(attempts: HermesAttempt[]): Generator<{ attempts: HermesAttempt[]; more: boolean }> {
  let part: HermesAttempt[] = [];
  let bytes = 0;
  for (const attempt of attempts) {
    if (bytes > MOST_BYTES_AT_ONCE || part.length === MOST_ATTEMPTS_AT_ONCE) {
      yield { attempts: part, more: true };
      [part, bytes] = [[], 0];
    }
    part.push(attempt);
    bytes += Buffer.byteLength(JSON.stringify(attempt));
  }
  yield { attempts: part, more: false };
}

/** Sends one profile again and again. What it remembers only saves work: the server knows what is new. */
export class ProfileSync {
  private sent = { at: 0, attempts: new Set<string>() };
  private doctor?: { at: number; about: string; findings: Map<string, string[]> | null };

  constructor(
    private readonly host: Host,
    readonly settings: SyncSettings,
  ) {}

  /** It throws only for the server. A profile that cannot be read is a result, which the server is told. */
  async run(): Promise<SyncResult> {
    let reading: ProfileReading | null;
    let attempts: HermesAttempt[];
    try {
      reading = await readProfile(this.settings.profile, this.host.env);
      // The doctor takes its time, and a resume must not rest on a reading from before that.
      if (reading && (await this.askDoctorIfDue(reading)))
        reading = await readProfile(this.settings.profile, this.host.env);
      if (!reading) return { outcome: "empty" };
      attempts = this.unsent(reading);
    } catch (error) {
      await this.reportFault(causeOf(error));
      return { outcome: "unreadable", fault: causeOf(error) };
    }
    const receipt = await this.send(reading, attempts);
    this.sent.attempts = new Set(reading.attempts.map((entry) => JSON.stringify(entry)));
    return { outcome: "synced", reading, receipt };
  }

  /** With `ifKnown` it is no fault of a profile that has never been synced. */
  async reportFault(fault: string, ifKnown = false): Promise<void> {
    await this.host.server.callOnce("POST", "/hermes/faults", {
      body: { source: this.settings.source, fault, ifKnown },
    });
  }

  private unsent({ attempts }: ProfileReading): HermesAttempt[] {
    if (Date.now() - this.sent.at > SEND_ALL_AGAIN_MS) this.sent = { at: Date.now(), attempts: new Set() };
    const { home } = this.settings.profile;
    // With those that have not ended, the passing of time is itself news.
    const isOpen = ({ alive, deliveryOutcome }: HermesAttempt): boolean => !!alive || deliveryOutcome === "queued";
    return attempts
      .filter((entry) => isOpen(entry.attempt) || !this.sent.attempts.has(JSON.stringify(entry)))
      .map(({ attempt, outputFile }) => ({ ...attempt, output: outputFile ? readOutput(home, outputFile) : null }));
  }

  /** Hermes is slow to start, so it is asked again only after a failure or an edit, or after some time. */
  private async askDoctorIfDue({ jobs, attempts }: ProfileReading): Promise<boolean> {
    const failure = attempts.findLast(({ attempt }) => attempt.error ?? attempt.deliveryError);
    const about = JSON.stringify([failure?.attempt.id, jobs.map((job) => [job.id, job.paused, job.deliver])]);
    if (this.doctor?.about === about && Date.now() - this.doctor.at < ASK_DOCTOR_AGAIN_MS) return false;
    const { hermes, profile } = this.settings;
    this.doctor = { at: Date.now(), about, findings: await askDoctor(hermes, profile.home) };
    return true;
  }

  private async send(reading: ProfileReading, attempts: HermesAttempt[]): Promise<SyncReceipt> {
    const { source, profile, watching } = this.settings;
    const { timeZone, readAt, faults } = reading;
    const findings = this.doctor?.findings ?? null;
    // The doctor looks only at jobs that are active.
    const jobs = reading.jobs.map((job) => ({
      ...job,
      findings: findings && (findings.get(job.id) ?? (job.schedule && !job.paused ? [] : null)),
    }));
    const whole = { source, host: hostname(), profile: profile.name, timeZone, readAt, watching, jobs, faults };
    const total: SyncReceipt = { newJobs: 0, records: 0, warnings: [], orders: [] };
    for (const part of inParts(attempts)) {
      const body: HermesSync = { ...whole, ...part };
      const options = { body, answerSeconds: ANSWER_SECONDS };
      const receipt = await this.host.server.callOnce<SyncReceipt>("POST", "/hermes/syncs", options);
      total.newJobs += receipt.newJobs;
      total.records += receipt.records;
      total.warnings = [...new Set([...total.warnings, ...receipt.warnings])];
      total.orders = receipt.orders;
    }
    return total;
  }
}
