import { spawn } from "node:child_process";
import { chmodSync, existsSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { endProcess, removeFolder } from "./clean-up";
import { freePort } from "./free-port";

const PGBOUNCER = "/usr/sbin/pgbouncer";
export const HAS_PGBOUNCER = existsSync(PGBOUNCER);

/** A real PgBouncer in front of one database, with its default settings but for these. Gives the address to use. */
export async function behindPgBouncer(databaseUrl: string, settings: Record<string, string | number>) {
  const { hostname, port, username, password, pathname } = new URL(databaseUrl);
  const folder = mkdtempSync(join(tmpdir(), "resumegate-pgbouncer-"));
  const [file, listenPort] = [join(folder, "pgbouncer.ini"), await freePort()];
  const own = { listen_addr: "127.0.0.1", listen_port: listenPort, unix_socket_dir: "", auth_type: "any", ...settings };
  const target = `host=${hostname} port=${port || 5432} user=${username}${password && ` password=${password}`}`;
  const lines = Object.entries(own).map(([name, value]) => `${name} = ${value}`);
  writeFileSync(file, ["[databases]", `${pathname.slice(1)} = ${target}`, "[pgbouncer]", ...lines, ""].join("\n"));
  chmodSync(folder, 0o755);

  // It will not run as root.
  const child = spawn(PGBOUNCER, [...(process.getuid?.() === 0 ? ["--user", "nobody"] : []), file]);
  onTestFinished(async () => {
    await endProcess(child);
    await removeFolder(folder);
  });
  await new Promise((resolve, reject) => {
    let log = "";
    child.stderr.on("data", (text) => (log += text).includes("process up") && resolve(null));
    child.on("close", () => reject(new Error(`PgBouncer ended:\n${log}`)));
  });
  return Object.assign(new URL(databaseUrl), { host: `127.0.0.1:${listenPort}` }).href;
}
