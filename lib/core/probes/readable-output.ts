import { stripVTControlCharacters } from "node:util";
import { storable } from "@/lib/base/fields";
import { maskSecrets } from "@/lib/base/mask-secrets";

const MOST_CHARACTERS = 64 * 1024;

/**
 * The end of what a command printed, without colour codes or secrets. The codes go first, because one can stand inside
 * a secret. A margin is masked beyond what is kept, so that the cut leaves no half of one.
 */
export function readableOutput(printed: string): string {
  const plain = stripVTControlCharacters(printed.slice(-2 * MOST_CHARACTERS)).replace(/\r\n?/g, "\n");
  return storable(maskSecrets(plain).slice(-MOST_CHARACTERS)).trimEnd();
}
