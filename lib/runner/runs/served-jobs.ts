import { jobPath } from "@/lib/protocol/links";
import type { Host } from "@/lib/runner/config/host";
import { DEFAULT_CONFIG_FILE, findHostJob, listHostJobs } from "@/lib/runner/config/host-jobs";
import type { HostJob } from "@/lib/runner/config/load-config";

/** The jobs that an agent works for. */
export class ServedJobs {
  list: HostJob[];
  private readonly forbidden = new Set<string>();

  constructor(
    private readonly host: Host,
    private readonly wanted: { configFile?: string; jobs?: string[] },
  ) {
    this.list = this.read();
  }

  readAgain(): void {
    try {
      this.list = this.read();
    } catch {
      // The file may be half-way through an edit. An order that meets it broken is declined, with the cause.
    }
  }

  /** A user's wrapped jobs may each have a token of their own. Gives whether some were dropped and others are left. */
  async dropForbidden(): Promise<boolean> {
    if (this.wanted.jobs?.length) return false;
    const dropped: string[] = [];
    for (const { name } of this.list.filter((job) => job.wrapped)) {
      const answer = await this.host.server.exchange("GET", jobPath(name)).catch(() => null);
      if (answer?.status === 403) dropped.push(name);
    }
    if (dropped.length === 0 || dropped.length === this.list.length) return false;
    this.host.say(`The token is not for ${dropped.join(", ")}, so this agent leaves that to another.`);
    for (const name of dropped) this.forbidden.add(name);
    this.list = this.list.filter(({ name }) => !this.forbidden.has(name));
    return true;
  }

  private read(): HostJob[] {
    const { configFile, jobs = [] } = this.wanted;
    const all = jobs.length > 0 ? jobs.map((name) => findHostJob(configFile, name)) : listHostJobs(configFile);
    const served = all.filter(({ name }) => !this.forbidden.has(name));
    if (served.length > 0) return served;
    throw new Error(
      `This host has no job: there is no ${DEFAULT_CONFIG_FILE} in this folder, and this user has wrapped no command. ` +
        "Start the agent after a wrapped job's first run.",
    );
  }
}
