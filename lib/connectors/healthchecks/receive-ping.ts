import { defineJob } from "@/lib/core/definitions/define-job";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { sharedCommits } from "@/lib/platform/database/shared-commits";
import { addCheck, changeChecks, freeName, pingedDefinition } from "./checks";
import type { Ping, PingAnswer } from "./read-ping";
import { PINGER, storePings, type Stored } from "./store-pings";

/** What Healthchecks gives a new check: a ping a day, and an hour's grace. */
const NEW_CHECK = { ...pingedDefinition(3600), schedule: { everySeconds: 86_400 } };

const submit = sharedCommits<Ping, Stored>(
  (pings) => storePings(pings, () => new Date()),
  ({ address }) => ("uuid" in address ? address.uuid : `${address.key}/${address.slug}`),
);

/** False where another ping has just made it. */
function createCheck(slug: string, now: Date): Promise<boolean> {
  return changeChecks(async (tx) => {
    if (await tx.pingCheck.findFirst({ where: { slug } })) return false;
    const alike = await tx.job.findMany({ where: { key: { startsWith: slug } }, select: { key: true } });
    const name = freeName(slug, new Set(alike.map(({ key }) => key)));
    await defineJob(PINGER, name, NEW_CHECK, now);
    await addCheck(tx, await findJob(name), { slug });
    return true;
  });
}

/** Resolves once the ping is on disk. */
export async function receivePing(ping: Ping, now: Date): Promise<PingAnswer> {
  const { address } = ping;
  const stored = await submit(ping);
  if (stored !== "missing") return stored;
  if (!("slug" in address && address.create)) return "not found";
  const created = await createCheck(address.slug, now);
  const again = await submit(ping);
  return again === "missing" ? "not found" : again === "OK" && created ? "Created" : again;
}
