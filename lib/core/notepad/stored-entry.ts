import { Problem, badInput, fieldError } from "@/lib/base/errors";
import { MASK, maskCredentials, maskName } from "@/lib/base/mask-secrets";
import { jobError } from "@/lib/i18n/en/job-errors";
import { keyedDigest, seal, unseal } from "@/lib/platform/access/sealing";
import { read } from "@/lib/platform/database/database";
import type { NotepadChange } from "@/lib/platform/database/driver";

// A job reads its notepad back, and a masked cursor would send it to the wrong place. So an entry that holds a secret
// is stored twice: masked for people, and sealed for the job.

type Stored = Pick<NotepadChange, "key" | "value" | "sealed">;

/** A key that was stored whole stays so, or the job would no longer find what it has done. */
export async function storedKey(jobId: number, key: string): Promise<string> {
  const masked = maskName(key);
  return masked === key || (await read().notepadChange.findFirst({ where: { jobId, key } })) ? key : masked;
}

/** The digest shows a person, and a compare-and-set, that the secret has changed. */
function shownValue(value: string): string {
  const masked = maskCredentials(value);
  return masked === value ? value : `${masked.slice(0, 3990)} #${keyedDigest(value).slice(0, 8)}`;
}

export async function storedEntry(jobId: number, key: string, value: string | null): Promise<Stored> {
  const shown = { key: await storedKey(jobId, key), value: value && shownValue(value) };
  const isExact = value === null || (shown.key === key && shown.value === value);
  return { ...shown, sealed: isExact ? null : seal(JSON.stringify([key, value])) };
}

/** `value` is as the job has it, or as a page showed it. */
export function holdsValue(stored: Stored | undefined, value: string | null): boolean {
  return (stored?.value ?? null) === value || (!!stored?.sealed && !!value && stored.value === shownValue(value));
}

/** An edit of what a page showed would hand the job the mask in place of its secret. */
export function requireWholeValue(stored: Stored | undefined, value: string | null): void {
  if (!stored?.sealed || !value?.includes(MASK)) return;
  throw badInput(fieldError("value", jobError("notepadMasked", { mask: MASK })));
}

export function exactEntry({ key, value, sealed }: Stored): { key: string; value: string } {
  if (!sealed) return { key, value: value ?? "" };
  const opened = unseal(sealed);
  if (!opened) throw new Problem("conflict", jobError("notepadUnreadable", { key }));
  const [exactKey, exactValue] = JSON.parse(opened) as [string, string];
  return { key: exactKey, value: exactValue };
}
