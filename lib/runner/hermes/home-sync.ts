import { hostname } from "node:os";
import type { Host } from "@/lib/runner/config/host";
import { Refused, isRefused } from "@/lib/runner/server/server-client";
import { causeOf } from "@/lib/runner/system/cause-of";
import { pause } from "@/lib/runner/system/pause";
import { findHome, findProfiles } from "./find-profiles";
import { ProfileSync, type SyncResult } from "./profile-sync";
import { Resumes } from "./resumes";

export interface HomeOptions {
  home?: string;
  /** The source's name, for a host whose own name or whose home's path may change. */
  name?: string;
  /** The `hermes` command. */
  command?: string;
  watch?: boolean;
  /** With `watch`, the seconds between two syncs. */
  every: number;
}

interface ProfileResult {
  sync: ProfileSync;
  result: SyncResult;
}

/** Every profile of one home. Each is a source of its own, because each has its own ledger and ticker. */
class HomeSync {
  readonly home: string;
  private readonly syncs = new Map<string, ProfileSync>();

  constructor(
    private readonly host: Host,
    private readonly options: HomeOptions,
  ) {
    this.home = findHome(options.home, host.env);
  }

  private profiles(): ProfileSync[] {
    const { name, command = "hermes", watch = false } = this.options;
    return findProfiles(this.home).map((profile) => {
      const path = profile.home.slice(this.home.length);
      const source = `${name ?? `${hostname()}:${this.home}`}${path}`.slice(-200);
      const settings = { source, profile, hermes: { command, env: this.host.env }, watching: watch };
      const sync = this.syncs.get(source) ?? new ProfileSync(this.host, settings);
      this.syncs.set(source, sync);
      return sync;
    });
  }

  /** Gives each profile's result as soon as it has one, so that a resume rests on a fresh reading. */
  async *run(): AsyncGenerator<ProfileResult> {
    const syncs = this.profiles();
    const empty: ProfileSync[] = [];
    for (const sync of syncs) {
      const result = await sync.run();
      if (result.outcome === "empty") empty.push(sync);
      else yield { sync, result };
    }
    // Many a profile has no scheduled jobs. That is a fault only if it once had some, or if none has any.
    for (const sync of empty) {
      const fault = `There are no Hermes jobs and no attempts in ${sync.settings.profile.home}. Check that this is Hermes' home folder, or give --home.`;
      const nothingAtAll = empty.length === syncs.length && sync === syncs[0];
      await sync.reportFault(fault, !nothingAtAll);
      yield { sync, result: nothingAtAll ? { outcome: "unreadable", fault } : { outcome: "empty" } };
    }
  }
}

/** What a person should be told of a result, besides its figures. */
function complaints(result: SyncResult): string[] {
  if (result.outcome === "synced")
    return [...result.reading.faults, ...result.reading.warnings, ...result.receipt.warnings];
  return result.outcome === "unreadable" ? [result.fault] : [];
}

export function summary({ sync, result }: ProfileResult): string {
  const { name } = sync.settings.profile;
  if (result.outcome !== "synced") return `${name}: ${result.outcome === "empty" ? "no jobs" : "not synced"}`;
  const { reading, receipt } = result;
  return `${name}: jobs ${reading.jobs.length} (${receipt.newJobs} new), attempts ${reading.attempts.length}, new records ${receipt.records}`;
}

/** Syncs and carries out resumes until it is stopped or its token is refused. A run that Hermes has begun goes on. */
async function watchHome(host: Host, home: HomeSync, everySeconds: number): Promise<void> {
  const resumes = new Resumes(host);
  let said = new Set<string>();
  let hasWorked = false;

  while (!host.signal.aborted) {
    const standing = new Set<string>();
    const sayOnce = (line: string): void => {
      if (!said.has(line)) host.say(line);
      standing.add(line);
    };
    try {
      for await (const synced of home.run()) {
        const { sync, result } = synced;
        if (!hasWorked || (result.outcome === "synced" && result.receipt.records > 0)) host.say(summary(synced));
        for (const line of complaints(result)) sayOnce(`${sync.settings.profile.name}: ${line}`);
        if (result.outcome !== "synced") continue;
        for (const order of result.receipt.orders) await resumes.carryOut(order, sync, result.reading);
        await resumes.reportEnds(sync, result.reading);
      }
      sayOnce(`Watching ${home.home}, and waiting for resume requests.`);
      hasWorked = true;
    } catch (error) {
      // Once it has worked, only a refused token is final: a proxy says all sorts of things while a server restarts.
      if (isRefused(error, 401, 403) || (!hasWorked && error instanceof Refused)) throw error;
      sayOnce(`${causeOf(error)} The sync keeps trying.`);
    }
    said = standing;
    await pause(everySeconds * 1000, host.signal);
  }
}

/** Says whether every profile was read. With `watch` it goes on until it is stopped. */
export async function syncHome(host: Host, options: HomeOptions): Promise<boolean> {
  const home = new HomeSync(host, options);
  if (options.watch) {
    await watchHome(host, home, options.every);
    return true;
  }
  let allRead = true;
  for await (const synced of home.run()) {
    process.stdout.write(`${summary(synced)}\n`);
    for (const line of complaints(synced.result)) host.say(`${synced.sync.settings.profile.name}: ${line}`);
    allRead &&= synced.result.outcome !== "unreadable";
  }
  return allRead;
}
