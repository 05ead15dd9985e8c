import type { Meaning, Sign } from "@/lib/rules/decision/success";

// Other services' clients say in the query how the job went, and often keep doing so when only their address is changed.

type Reader = (value: string) => Meaning | undefined;

function words(meanings: Record<string, Meaning>): Reader {
  const byWord = new Map(Object.entries(meanings));
  return (value) => byWord.get(value);
}

const exitStatus: Reader = (value) => (/^-?\d+$/.test(value) ? (Number(value) ? "failure" : "success") : undefined);

const READERS = new Map<string, Reader>([
  // Uptime Kuma, which takes nothing but `up` for a success
  ["status", words({ up: "success", down: "failure" })],
  // Cronitor
  ["state", words({ run: "running", complete: "success", ok: "success", fail: "failure" })],
  ["status_code", exitStatus],
  // Gatus
  ["success", words({ true: "success", false: "failure" })],
  // Dead Man's Snitch
  ["s", exitStatus],
]);

/** Every value counts, so that a `status=up` left in a copied address cannot hide a `status=down`. */
export function statusSigns(parameters: URLSearchParams): Sign[] {
  return [...parameters].flatMap(([name, value]): Sign[] => {
    const read = READERS.get(name);
    if (!read || !value) return [];
    const means = read(value);
    if (means) return [{ means, reason: `The job reported ${name}=${value.slice(0, 20)}` }];
    const shown = /^[\w-]{1,20}$/.test(value) ? `${name}=${value}` : `a ${name}`;
    return [{ means: "unknown", reason: `The job reported ${shown}, which is not known to mean success` }];
  });
}
