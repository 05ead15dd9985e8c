import { jobKey } from "@/lib/base/fields";

export interface GraphJob {
  name: string;
  formerNames?: string[];
  archivedAt?: Date | null;
  definition: { needs?: string[] };
}

/** Jobs and what they need. A need that is not among them is passed over. */
export class JobGraph<Job extends GraphJob> {
  private readonly byKey: Map<string, Job>;
  private readonly byFormerKey: Map<string, Job>;
  private readonly depths = new Map<Job, number>();

  /** Of two jobs with one name, the later counts. */
  constructor(jobs: Job[]) {
    this.byKey = new Map(jobs.map((job) => [jobKey(job.name), job]));
    this.byFormerKey = new Map(this.jobs.flatMap((job) => (job.formerNames ?? []).map((name) => [jobKey(name), job])));
  }

  get jobs(): Job[] {
    return [...this.byKey.values()];
  }

  find(name: string): Job | undefined {
    return this.byKey.get(jobKey(name)) ?? this.byFormerKey.get(jobKey(name));
  }

  needsOf(job: Job): Job[] {
    return (job.definition.needs ?? []).flatMap((name) => this.find(name) ?? []);
  }

  /** The length of the longest line of needs behind it. */
  depthOf(job: Job): number {
    if (!this.depths.has(job)) {
      // Set first, so that a circle ends the search.
      this.depths.set(job, 0);
      this.depths.set(job, Math.max(0, ...this.needsOf(job).map((need) => this.depthOf(need) + 1)));
    }
    return this.depths.get(job) ?? 0;
  }

  /** Each job after all that it needs. */
  inOrder(jobs = this.jobs): Job[] {
    return jobs.toSorted((a, b) => this.depthOf(a) - this.depthOf(b));
  }

  /** The jobs that need this one, however indirectly, in order. An archived job waits for nothing. */
  downstreamOf({ name }: Job): Job[] {
    const reached = new Set([this.find(name)]);
    return this.inOrder().filter(
      (job) => !job.archivedAt && this.needsOf(job).some((need) => reached.has(need)) && reached.add(job),
    );
  }

  /** The shortest way from the job back to itself, with the job at both ends; null if there is none. */
  circleThrough(job: Job): Job[] | null {
    const ways = [[job]];
    const seen = new Set<Job>();
    for (const way of ways) {
      for (const need of this.needsOf(way.at(-1) ?? job)) {
        if (need === job) return [...way, job];
        if (!seen.has(need)) ways.push([...way, need]);
        seen.add(need);
      }
    }
    return null;
  }
}
