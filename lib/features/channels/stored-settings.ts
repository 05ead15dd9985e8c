import { badInput, fieldError, fieldErrors } from "@/lib/base/errors";
import { channelError } from "@/lib/i18n/en/channel-errors";
import { unseal } from "@/lib/platform/access/sealing";
import type { Channel } from "@/lib/platform/database/driver";
import type { Settings, Transport } from "./transport";

/** Null where they were sealed with another data folder's secret. */
export function storedSettings({ sealed }: Channel): Settings | null {
  return JSON.parse(unseal(sealed) ?? "null") as Settings | null;
}

/** What is left out stays as it is stored, and null clears it. A stored secret never follows a change of host. */
export function mergeSettings(transport: Transport, stored: Settings | null, sent: Settings): Settings {
  const merged = Object.entries({ ...stored, ...sent }).filter(([, value]) => value !== null);
  const { data: settings, error } = transport.settings.safeParse(Object.fromEntries(merged));
  if (error) throw badInput(...fieldErrors(error).map((each) => ({ ...each, path: `settings.${each.path}` })));
  if (!stored || transport.host(stored) === transport.host(settings)) return settings;

  const carried = transport.fields.filter(({ name, type }) => type === "secret" && name in stored && !(name in sent));
  if (carried.length === 0) return settings;
  const message = channelError("secretStaysBehind");
  throw badInput(...carried.map(({ name }) => fieldError(`settings.${name}`, message)));
}
