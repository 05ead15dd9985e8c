import { groupBy } from "@/lib/base/collections";
import { digest } from "@/lib/base/digest";
import { read } from "@/lib/platform/database/database";
import type { PingCheck } from "@/lib/platform/database/driver";
import { placesFor, query } from "@/lib/platform/database/sql";
import type { Ping } from "./read-ping";

export interface FoundCheck {
  jobKey: string;
  postOnly: boolean;
  /** JSON */
  keywords: string | null;
}

/** `missing`: the key is right, and no job has the slug. */
export type Found = FoundCheck | "not found" | "ambiguous slug" | "missing";

/** Any number of addresses in at most two queries, with no lock: an unknown one never holds up a writer. */
export async function findChecks(addresses: Ping["address"][]): Promise<Found[]> {
  const keyHash = addresses.some((address) => "key" in address) ? (await read().pingKey.findFirst())?.hash : undefined;
  const wanted = addresses.map((address) =>
    "uuid" in address ? { hash: digest(address.uuid) } : digest(address.key) === keyHash ? { slug: address.slug } : {},
  );
  const hashes = wanted.flatMap(({ hash }) => hash ?? []);
  const slugs = wanted.flatMap(({ slug }) => slug ?? []);
  // In SQL, because Prisma takes longer to build this query than the database takes to answer it.
  const rows = await query<FoundCheck & Pick<PingCheck, "uuidHash" | "slug">>(
    `SELECT "jobKey", "postOnly", "keywords", "uuidHash", "slug" FROM "PingCheck" WHERE "uuidHash" IN (${placesFor(hashes)})
     UNION SELECT "jobKey", "postOnly", "keywords", "uuidHash", "slug" FROM "PingCheck" WHERE "slug" IN (${placesFor(slugs)})`,
    ...hashes,
    ...slugs,
  );
  const byHash = new Map(rows.map((row) => [row.uuidHash, row]));
  const bySlug = groupBy(rows, (row) => row.slug);
  return wanted.map(({ hash, slug }) => {
    if (!slug) return byHash.get(hash ?? "") ?? "not found";
    const [check, another] = bySlug.get(slug) ?? [];
    return another ? "ambiguous slug" : (check ?? "missing");
  });
}
