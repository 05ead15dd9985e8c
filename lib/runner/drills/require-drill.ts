import { isWriting } from "@/lib/rules/decision/stages";
import type { DrillConfig } from "@/lib/runner/config/drill-schema";
import type { Environment } from "@/lib/runner/config/host";
import type { HostJob } from "@/lib/runner/config/load-config";

export type DrilledJob = HostJob & { drill: DrillConfig };

/** Without a test destination for every write, a drill would break and fill the real ones. */
export function requireDrill(job: HostJob, env: Environment): DrilledJob {
  const { drill } = job;
  if (!drill) {
    throw new Error(
      `Nothing was run: ${job.name} has no drill section. A drill breaks things on purpose, so it needs a dummy input ` +
        'and a test destination, given under "drill:" in resumegate.yaml.',
    );
  }
  const writing = job.stages.filter(isWriting).map(({ name }) => name);
  const stray = Object.keys(drill.destinations).find((name) => !writing.includes(name));
  if (stray) throw job.errorAt(["drill", "destinations", stray], "There is no save or external stage of this name.");
  const lacking = writing.find((name) => !Object.hasOwn(drill.destinations, name));
  if (lacking) throw job.errorAt(["drill", "destinations"], `Give a test destination for "${lacking}" too.`);
  if (!drill.removeInput && job.stages.some(({ kind }) => kind === "input")) {
    throw job.errorAt(["drill"], "Give removeInput, the command that takes the dummy input away.");
  }

  const isReal = (own?: Environment): boolean =>
    Object.entries(drill.env).every(([name, value]) => (own?.[name] ?? job.env[name] ?? env[name]) === value);
  if (job.stages.filter(isWriting).some((stage) => isReal(stage.env))) {
    throw job.errorAt(["drill", "env"], "A real run has these same values, so the drill would write where it does.");
  }
  return { ...job, drill };
}
