import { z } from "zod";
import { identifier, label } from "@/lib/base/fields";
import { saying } from "@/lib/base/invalid";
import { webAddress } from "@/lib/features/channels/transport";
import { channelError } from "@/lib/i18n/en/channel-errors";
import { scheduleError } from "@/lib/i18n/en/schedule-errors";
import { sourceError } from "@/lib/i18n/en/source-errors";
import { MOST_STAGES, STAGE_KINDS } from "@/lib/rules/decision/stages";
import { isTimeZone } from "@/lib/rules/schedule/zones";

export const n8nSettings = z.strictObject({
  url: webAddress
    .refine((url) => !/[@?#]/.test(url), saying(channelError("addressAlone")))
    .transform((url) => url.replace(/(\/api\/v1)?\/*$/, "")),
  apiKey: label(2000).regex(/^[!-~]*$/, saying(sourceError("badKey"))),
  /** The instance's `GENERIC_TIMEZONE`, which its API does not tell. */
  timeZone: label(100).refine(isTimeZone, saying(scheduleError("notZone"))),
  /** How long a retry's answer is waited for. */
  timeoutSeconds: z.int().min(1).max(120).optional(),
});

export type N8nSettings = z.output<typeof n8nSettings>;

export const nodesInput = z.strictObject({
  /** Names the nodes that the person looked at. */
  line: identifier,
  /** One for each node, in order. */
  kinds: z.array(z.enum(STAGE_KINDS)).max(MOST_STAGES),
  emptyIsFine: z.boolean().default(false),
});
