import { PART_KINDS, PART_STATUSES, type KindHealth, type PartHealth } from "@/lib/protocol/health";

/** Of two with the same status, the one that has been silent for longer comes first. */
function worstFirst(a: KindHealth, b: KindHealth): number {
  return PART_STATUSES.indexOf(a.status) - PART_STATUSES.indexOf(b.status) || (a.at ?? "").localeCompare(b.at ?? "");
}

export function summarizeParts(parts: PartHealth[]): KindHealth[] {
  return PART_KINDS.flatMap((kind) => {
    const [worst] = parts.filter((part) => part.kind === kind).sort(worstFirst);
    if (!worst) return [];
    const missing = kind === "channel" && worst.name === null && worst.status === "unknown";
    const { status, at, catchingUp } = worst;
    return [{ kind, status, at, ...(missing && { missing }), ...(catchingUp && { catchingUp }) }];
  });
}

/** The server's own clock has no name. A host's does not keep an alert from going out. */
const isServersOwn = ({ kind, name }: PartHealth): boolean => kind === "sender" || (kind === "clock" && name === null);

/** Whether some alert may not be raised, or may not arrive. */
export function someAlertsFail(parts: PartHealth[]): boolean {
  return parts.some((part) => part.status === "error" && (isServersOwn(part) || part.kind === "channel"));
}

/** Whether nothing that goes wrong could be told to anyone, though there are channels to tell. */
export function allAlertsFail(parts: PartHealth[]): boolean {
  const channels = parts.filter(({ kind, name }) => kind === "channel" && name !== null);
  return (
    parts.some((part) => isServersOwn(part) && part.status !== "ok") ||
    (channels.length > 0 && channels.every(({ status }) => status === "error"))
  );
}
