import { because } from "@/lib/base/cause";
import { log } from "@/lib/base/log";
import { oncePerProcess } from "@/lib/base/once-per-process";
import type { Statement } from "@/lib/base/statement";
import { sourceHealth } from "@/lib/core/sources/read-sources";
import { outboxHealth } from "@/lib/features/outbox/health";
import { watcherPart } from "@/lib/features/watcher/health";
import { channelError } from "@/lib/i18n/en/channel-errors";
import { requireRole } from "@/lib/platform/access/actor";
import type { Actor } from "@/lib/protocol/access";
import type { PartHealth } from "@/lib/protocol/health";
import { deadMansSwitchHealth } from "./dead-mans-switch";
import { agentHealth, clockHealth } from "./host-health";

type Reader = (now: Date) => Promise<PartHealth[]>;

/** Every part but the watcher. Add a new kind here, and the pages, the wall and the metrics all show it. */
const READERS: [PartHealth["kind"], Reader][] = [
  ["sender", outboxHealth],
  ["agent", agentHealth],
  ["source", sourceHealth],
  ["clock", clockHealth],
  ["dead_mans_switch", deadMansSwitchHealth],
];

const SHARE_MS = 1000;
const PATIENCE_MS = 4000;

interface Reading {
  at: number;
  /** Until the reader itself has answered, no other read begins, so a database that hangs gathers no queue. */
  busy: boolean;
  failed: boolean;
  parts: Promise<PartHealth[]>;
}

const readings = oncePerProcess("health-readings", () => new Map<PartHealth["kind"], Reading>());

function beginReading(kind: PartHealth["kind"], reader: Reader, now: Date): Reading {
  const failedBefore = readings.get(kind)?.failed;
  const reading: Reading = {
    at: now.getTime(),
    busy: true,
    failed: false,
    parts: new Promise((resolve) => {
      const fail = (why: Statement): void =>
        resolve([{ kind, name: null, status: "error", at: null, ...because(why) }]);
      const timer = setTimeout(fail, PATIENCE_MS, channelError("databaseSlow"));
      void reader(now)
        .then(resolve, (error: unknown) => {
          reading.failed = true;
          if (!failedBefore) log.error(error, `The health of the ${kind} could not be read.`);
          fail(channelError("healthUnreadable"));
        })
        .finally(() => {
          clearTimeout(timer);
          reading.busy = false;
        });
    }),
  };
  readings.set(kind, reading);
  return reading;
}

/** Never fails and never hangs: a part that cannot be read is at fault. Callers within a second share one read. */
export async function readParts(now: Date): Promise<PartHealth[]> {
  const others = READERS.map(([kind, reader]) => {
    const last = readings.get(kind);
    return last && (last.busy || Math.abs(now.getTime() - last.at) < SHARE_MS)
      ? last.parts
      : beginReading(kind, reader, now).parts;
  });
  return [watcherPart(now), ...(await Promise.all(others)).flat()];
}

export async function listParts(actor: Actor, now: Date): Promise<PartHealth[]> {
  requireRole(actor, "viewer");
  return readParts(now);
}
