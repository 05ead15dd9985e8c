import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import { parseInput } from "@/lib/base/errors";
import { alertDelays } from "@/lib/features/alerts/delays";
import { retentionDays } from "@/lib/features/retention/retention";
import { limits } from "./limits";
import { makeSecret, readSecret } from "./secret";

const longSecret = z.string().regex(/^\S{32,}$/, "Use 32 characters or more, with no spaces.");

export const serverVariables = z.object({
  PORT: z
    .string()
    .regex(/^\d+$/, "Give a port number.")
    .transform(Number)
    .pipe(z.number().max(65_535))
    .default(3000)
    .describe("The port to listen on."),
  RESUMEGATE_HOST: z.string().default("127.0.0.1").describe("The address to bind."),
  RESUMEGATE_DATA_DIR: z
    .string()
    .default("data")
    .describe("Holds the SQLite file and the server's secret. Keep it with PostgreSQL too."),
  RESUMEGATE_URL: z
    .url({ protocol: /^https?$/, error: "Give an http or https address." })
    .optional()
    .describe("The address in people's browsers. With `https`, cookies are sent only over TLS."),
  RESUMEGATE_ADMIN_TOKEN: longSecret
    .optional()
    .describe("An admin's token of 32 characters or more, for unattended set-up. It counts as a person."),
  RESUMEGATE_SECRET: longSecret
    .optional()
    .describe(
      "Signs sessions and encrypts stored keys, in place of the data folder's secret. Use 32 characters or more.",
    ),
  RESUMEGATE_PING_URL: z
    .url({ protocol: /^https?$/, error: "Give an http or https address." })
    .optional()
    .describe("The address of a dead-man's switch."),
  RESUMEGATE_PING_SECONDS: z
    .string()
    .regex(/^[1-9]\d{0,4}$/, "Give a whole number of seconds, from 1 to 99999.")
    .transform(Number)
    .default(60)
    .describe("The shortest time between two pings to it."),
  RESUMEGATE_KUBERNETES_ROOT: z
    .string()
    .optional()
    .describe("In a Pod, a folder that is put before the usual path of its service account's files."),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "Give a postgresql:// URL, or unset it to use SQLite.")
    .optional()
    .describe("A `postgresql://` URL, to use PostgreSQL instead of SQLite."),
});

export interface Config {
  port: number;
  host: string;
  dataDir: string;
  publicUrl?: string;
  databaseUrl?: string;
  deadMansSwitch?: { url: string; everySeconds: number };
}

export function readConfig(): Config {
  // Read here too, so that a bad value stops the start and not the first alert.
  alertDelays();
  limits();
  retentionDays();
  const env = parseInput(
    serverVariables,
    Object.fromEntries(Object.entries(process.env).filter(([, value]) => value !== "")),
  );
  return {
    port: env.PORT,
    host: env.RESUMEGATE_HOST,
    dataDir: resolve(env.RESUMEGATE_DATA_DIR),
    publicUrl: env.RESUMEGATE_URL?.replace(/\/+$/, ""),
    databaseUrl: env.DATABASE_URL,
    deadMansSwitch: env.RESUMEGATE_PING_URL
      ? { url: env.RESUMEGATE_PING_URL, everySeconds: env.RESUMEGATE_PING_SECONDS }
      : undefined,
  };
}

/** Where the server answers from its own host. */
export function localUrl({ host, port }: Pick<Config, "host" | "port">): string {
  const name = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  return `http://${name.includes(":") ? `[${name}]` : name}:${port}`;
}

/** Makes the data folder, for its owner only, and gives the secret that signs session cookies. */
export function prepareDataDir(dataDir: string): string {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  return readSecret(dataDir) ?? makeSecret(dataDir);
}
