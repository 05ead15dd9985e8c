import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { parse } from "yaml";
import { isTimeZone, zoneNamed } from "@/lib/rules/schedule/zones";
import type { Environment } from "@/lib/runner/system/environment";
import { readIfThere, ifThere, listIfThere } from "@/lib/runner/system/files";
import { readFields, type Moment } from "./values";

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

/** The home that holds the others. */
const rootOf = (home: string): string => (isNamedProfile(home) ? dirname(dirname(home)) : home);

/** Every profile of the same Hermes, this one too. */
export const profilesBeside = (home: string): Profile[] => findProfiles(rootOf(home));

const ZONE_LINE = /^\uFEFF?["']?timezone["']?[ \t]*:(.*)$/gm;
const MULTIPLEX_LINE = /^[ \t]*["']?multiplex_profiles["']?[ \t]*:(.*)$/gm;

/** Only the one line is parsed: the file holds secrets, and a parser's error quotes its surroundings. */
function setting(home: string, line: RegExp): string {
  const config = readIfThere(join(home, "config.yaml")) ?? "";
  const value: unknown = parse([...config.matchAll(line)].at(-1)?.[1] ?? "", { logLevel: "silent" });
  return String(value ?? "").trim();
}

/** Whether one gateway serves this profile among others. Undefined where only the gateway knows. */
function isMultiplexed({ name, home }: Profile, env: Environment): boolean | undefined {
  const served = readFields(join(rootOf(home), "gateway_state.json"))?.served_profiles;
  if (Array.isArray(served)) return served.length > 0 && (served.includes(name) || !isNamedProfile(home));
  const flag = env.GATEWAY_MULTIPLEX_PROFILES?.trim() || setting(rootOf(home), MULTIPLEX_LINE);
  if (/^(true|yes|on|1)$/i.test(flag)) return true;
  return profilesBeside(home).length > 1 ? undefined : false;
}

/** Like Hermes, it falls back on the host's zone where the one that is named does not exist. */
const orHosts = (named: string): string =>
  named && isTimeZone(named) ? named : Intl.DateTimeFormat().resolvedOptions().timeZone;

/** The zones in which Hermes may read this profile's schedules, the likelier first. A multiplexed gateway ignores HERMES_TIMEZONE. */
export function zonesOf(profile: Profile, env: Environment): [string, ...string[]] {
  const [given, configured] = [env.HERMES_TIMEZONE?.trim(), setting(profile.home, ZONE_LINE)];
  const multiplexed = given ? isMultiplexed(profile, env) : undefined;
  if (!given || multiplexed) return [orHosts(configured)];
  if (multiplexed === false) return [orHosts(given)];
  return configured && isNamedProfile(profile.home)
    ? [orHosts(configured), orHosts(given)]
    : [orHosts(given), orHosts(configured)];
}

/** Whether Hermes can have written this time in that zone. */
export const fitsZone = ({ at, offset }: Moment, timeZone: string): boolean =>
  zoneNamed(timeZone)(at).offset === offset;
