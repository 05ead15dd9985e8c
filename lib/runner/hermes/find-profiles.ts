import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { parse } from "yaml";
import { ifThere, listIfThere, readIfThere } from "@/lib/runner/durable-files";
import type { Environment } from "@/lib/runner/host";
import { isTimeZone } from "@/lib/schedule/zones";

export interface Profile {
  name: string;
  home: string;
}

export function findHome(given: string | undefined, env: Environment): string {
  const home = resolve((given ?? (env.HERMES_HOME?.trim() || "~/.hermes")).replace(/^~(?=\/|$)/, homedir()));
  return existsSync(home) ? realpathSync(home) : home;
}

export const isNamedProfile = (home: string): boolean => basename(dirname(home)) === "profiles";

/** The home itself comes first. Each other profile is a whole home inside it. */
export function findProfiles(home: string): Profile[] {
  const folder = join(home, "profiles");
  const others = listIfThere(folder)
    .filter((name) => !name.startsWith("."))
    .map((name) => ({ name, home: join(folder, name) }))
    .filter((profile) => ifThere(() => statSync(profile.home))?.isDirectory());
  return [{ name: isNamedProfile(home) ? basename(home) : "default", home }, ...others];
}

/** Only this one line is parsed: the file holds secrets, and a parser's error quotes its surroundings. */
function configuredZone(home: string): string | undefined {
  const config = readIfThere(join(home, "config.yaml")) ?? "";
  const value = [...config.matchAll(/^\uFEFF?["']?timezone["']?[ \t]*:(.*)$/gm)].at(-1)?.[1] ?? "";
  const zone: unknown = parse(value, { logLevel: "silent" });
  return typeof zone === "string" ? zone.trim() : undefined;
}

/** Like Hermes, it falls back on the host's zone where the one that is named does not exist. */
export function zoneOf({ home }: Profile, env: Environment): string {
  const named = env.HERMES_TIMEZONE?.trim() || configuredZone(home);
  return named && isTimeZone(named) ? named : Intl.DateTimeFormat().resolvedOptions().timeZone;
}
