import type { Finding } from "@/lib/rules/decision/findings";
import { readPowerLog, type PowerEvent } from "./power-log";
import { readSightings, thisBoot, type Boot, type Span } from "./sightings";

const iso = (time: number): string => new Date(time).toISOString();

export async function probeHostUp(stateDirectory: string, dueAt: string | null): Promise<Finding[]> {
  if (dueAt === null) return [];
  const [slot, boot] = [Date.parse(dueAt), thisBoot()];
  return [judgeHostUp(slot, boot, readSightings(stateDirectory), boot.at > slot ? await readPowerLog() : [])];
}

/** A later boot alone proves nothing: the host may have been up at the slot, and restarted since. */
export function judgeHostUp(slot: number, boot: Boot, sightings: Span[], power: PowerEvent[]): Finding {
  const say = (result: Finding["result"], detail?: string): Finding => ({
    probe: "host_up",
    result,
    bootedAt: iso(boot.at),
    detail,
  });
  if (boot.at <= slot && !boot.sleptMs) return say("found");
  if (sightings.some(({ from, to }) => from <= slot && slot <= to)) return say("found", "The agent saw it up then.");
  if (boot.at <= slot) {
    const minutes = Math.ceil(boot.sleptMs / 60_000);
    return say("cannot_tell", `It was booted before the slot, but has been asleep for ${minutes} min since that boot.`);
  }

  const [before, after] = [power.findLast(({ at }) => at <= slot), power.find(({ at }) => at > slot)];
  if (before?.what === "shutdown" && after?.what === "reboot") {
    return say("absent", `It was shut down at ${iso(before.at)}, and booted at ${iso(after.at)}.`);
  }
  if (before?.what === "reboot" && after?.what === "shutdown") {
    return say("found", `It was on from ${iso(before.at)} to ${iso(after.at)}.`);
  }
  const lastSeen = sightings.findLast(({ to }) => to < slot);
  const seen = lastSeen ? ` The agent last saw it up at ${iso(lastSeen.to)}.` : "";
  return say("cannot_tell", `It was booted after the slot, and nothing shows whether it was up before.${seen}`);
}
