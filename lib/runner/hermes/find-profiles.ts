import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { Environment } from "@/lib/runner/config/host";
import { ifThere, listIfThere } from "@/lib/runner/system/durable-files";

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
export const rootOf = (home: string): string => (isNamedProfile(home) ? dirname(dirname(home)) : home);

/** Every profile of the same Hermes, this one too. */
export const profilesBeside = (home: string): Profile[] => findProfiles(rootOf(home));
