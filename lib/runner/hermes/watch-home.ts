import type { Host } from "@/lib/runner/config/host";
import { Refused, isRefused } from "@/lib/runner/server/server-client";
import { causeOf } from "@/lib/runner/system/cause-of";
import { pause } from "@/lib/runner/system/pause";
import { complaints, summary, type HomeSync } from "./home-sync";
import { Resumes } from "./resumes";

/** Syncs and carries out resumes until it is stopped or its token is refused. A run that Hermes has begun goes on. */
export async function watchHome(host: Host, home: HomeSync, everySeconds: number): Promise<void> {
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
      sayOnce(`Watching ${home.home}, and waiting for resumes.`);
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
