import type { LinesAsked } from "@/lib/core/sources/connector";
import type { LastLines } from "@/lib/protocol/attempts";
import type { AttemptRef } from "./attempt-record";
import { Cluster } from "./cluster";
import { logOf } from "./pod-starts";
import type { Settings } from "./settings";

export async function lastLines({ settings, attempt }: LinesAsked<Settings>): Promise<LastLines[]> {
  const { job, start } = attempt.ref as AttemptRef;
  const cluster = new Cluster(settings);
  const pods = await cluster.podsOf(job.namespace, [job.name]);
  const lines: LastLines[] = [];
  for (const place of start.logs) {
    const pod = pods.find(({ metadata }) => metadata.name === place.pod);
    const log = pod && logOf(pod, place);
    const text = log ? await cluster.log(job.namespace, place.pod, place.name, log === "previous") : null;
    lines.push({ name: `${place.pod}/${place.name}`, text });
  }
  return lines.length > 0 ? lines : [{ name: attempt.name, text: null }];
}
