import { findHostJob } from "@/lib/runner/host-jobs";

export async function drill(name: string, options: { config?: string; verbose?: boolean }): Promise<number> {
  throw new Error(`${findHostJob(options.config, name).name} cannot be drilled yet.`);
}
