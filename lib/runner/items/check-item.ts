import { createHash } from "node:crypto";
import type { ItemFinding } from "@/lib/rules/decision/items";
import { stageKey } from "@/lib/rules/decision/stages";
import type { ItemCheck } from "@/lib/runner/state/item-journal";
import { causeOf } from "@/lib/runner/system/cause-of";
import type { Environment } from "@/lib/runner/system/environment";
import { inspectionFailed } from "@/lib/runner/system/finding-says";
import { askCommand } from "@/lib/runner/system/run-command";

const LONGEST_CHECK_SECONDS = 30;
const RESULTS: Record<number, ItemFinding> = { 0: "found", 3: "absent" };

export interface NamedItem {
  stage: string;
  id: string;
}

/**
 * What an item's command and its check are told. With the key that it was given, a service would take all items for one.
 * A wrapped script has that one key for all its stages.
 */
export function itemVariables(
  { RESUMEGATE_IDEMPOTENCY_KEY: given }: Environment,
  { stage, id }: NamedItem,
): Record<string, string> {
  if (!given) return { RESUMEGATE_ITEM: id };
  const key = createHash("sha256")
    .update(`${given}\n${stageKey(stage)}\n${id}`)
    .digest("hex")
    .slice(0, 32);
  return { RESUMEGATE_ITEM: id, RESUMEGATE_IDEMPOTENCY_KEY: key };
}

const VARIABLE = "${RESUMEGATE_ITEM:?}";
const IN_QUOTES: Record<string, string> = { "": `"${VARIABLE}"`, '"': VARIABLE, "'": `'"${VARIABLE}"'` };

/** In a shell's line `{}` becomes the variable, never the ID itself, which the shell would read as code. */
export function withItemVariable(line: string): string {
  let quote = "";
  return line.replace(/\{\}|\\(?=["'\\])[^]|["']/g, (found) => {
    if (found === "{}") return IN_QUOTES[quote] as string;
    // In single quotes a backslash is plain text.
    const mark = quote === "'" ? found.at(-1) : found;
    if (mark === quote) quote = "";
    else if (!quote && found.length === 1) quote = found;
    return found;
  });
}

/** Asks the job's own check whether one item is at its destination. It never throws. */
export async function checkItem(
  { command, directory, env }: ItemCheck,
  item: NamedItem,
  signal: AbortSignal,
): Promise<{ finding: ItemFinding; detail?: string }> {
  try {
    const { code, lastLine, ending } = await askCommand({
      run: withItemVariable(command),
      directory,
      env: { ...env, ...itemVariables(env, item) },
      timeoutSeconds: LONGEST_CHECK_SECONDS,
      signal,
    });
    const finding = code === null ? undefined : RESULTS[code];
    if (finding) return { finding, detail: lastLine || undefined };
    return { finding: "cannot_tell", detail: inspectionFailed(lastLine, ending).text };
  } catch (error) {
    return { finding: "cannot_tell", detail: causeOf(error) };
  }
}
