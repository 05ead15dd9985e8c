import { existsSync, readFileSync } from "node:fs";
import { hostname } from "node:os";
import { digest } from "./digest";

const BOOT_ID = "/proc/sys/kernel/random/boot_id";

/** The same for all that would go down with this machine, containers included, and it tells nothing else about it. */
export function hostId(): string {
  return digest(existsSync(BOOT_ID) ? readFileSync(BOOT_ID) : hostname()).slice(0, 16);
}
