import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { label } from "@/lib/base/fields";
import { settingsOf } from "@/lib/connectors/framework/save-source";
import { webAddress } from "@/lib/features/channels/transport";
import { read } from "@/lib/platform/database/database";
import type { Source } from "@/lib/platform/database/driver";
import { isTimeZone } from "@/lib/rules/schedule/zones";

export const n8nSettings = z.strictObject({
  url: webAddress
    .refine((url) => !/[@?#]/.test(url), "Give the address alone, with no user, password or query.")
    .transform((url) => url.replace(/(\/api\/v1)?\/*$/, "")),
  apiKey: label(2000).regex(/^[!-~]*$/, "A key has only ASCII letters, digits and signs."),
  /** The instance's `GENERIC_TIMEZONE`, which its API does not tell. */
  timeZone: label(100).refine(isTimeZone, "Give a time zone such as Asia/Tokyo."),
  /** How long a retry's answer is waited for. */
  timeoutSeconds: z.int().min(1).max(120).optional(),
});

export type N8nSettings = z.output<typeof n8nSettings>;

export const UNSEALABLE = "The API key was sealed with another data folder's secret. Enter it again.";

export const storedSettings = (source: Source): N8nSettings | null => settingsOf(source) as N8nSettings | null;

export async function findN8n(id: string): Promise<Source> {
  const source = await read().source.findFirst({ where: { id, kind: "n8n", removedAt: null } });
  if (!source) throw new Problem("not_found", `There is no n8n source "${id}".`);
  return source;
}

/** The ID of a workflow's or an execution's row. */
export const rowId = (sourceId: string, id: string | number): string => `${sourceId}/${id}`;

export const executionIdOf = ({ id }: { id: string }): number => Number(id.slice(id.indexOf("/") + 1));
