import { z } from "zod";
import { label, prose } from "@/lib/base/fields";
import { invalid, issueOf, saying } from "@/lib/base/invalid";
import { webAddress } from "@/lib/features/channels/transport";
import { channelError } from "@/lib/i18n/en/channel-errors";
import { sourceError } from "@/lib/i18n/en/source-errors";
import { say } from "./say";

export const patternsIn = (repositories = ""): string[] => repositories.split(/[\s,]+/).filter(Boolean);

const PATTERN = /^\w[\w-]*\/(\*|(?!\.+$)[\w.-]+)$/;
const NEEDED = { token: ["token"], app: ["appId", "installationId", "privateKey"] } as const;

export const githubSettings = z
  .strictObject({
    url: webAddress
      .refine((url) => !/[@?#]/.test(url), saying(channelError("addressAlone")))
      .transform((url) => url.replace(/\/+$/, "")),
    auth: z.enum(["token", "app"]),
    token: label(2000)
      .regex(/^[!-~]*$/, saying(sourceError("badKey")))
      .optional(),
    appId: label(100).optional(),
    installationId: label(20)
      .regex(/^\d*$/, saying(say("notInstallationId")))
      .optional(),
    privateKey: prose(10_000).optional(),
    repositories: prose(10_000)
      .refine((text) => patternsIn(text).every((each) => PATTERN.test(each)), saying(say("notRepositories")))
      .optional(),
    /** How long the answer to a rerun is waited for. */
    timeoutSeconds: z.int().min(1).max(120).optional(),
  })
  .superRefine((settings, context) => {
    for (const field of NEEDED[settings.auth]) {
      if (!settings[field]) context.addIssue(issueOf(invalid("required"), [field]));
    }
  });

export type GithubSettings = z.output<typeof githubSettings>;

/** github.com and GHE.com serve the API from a host of its own, and Enterprise Server from a path. */
export function apiRootOf(url: string): string {
  const { hostname, origin } = new URL(url);
  const hosted = /^(?:www\.|api\.)?(github\.com|[\w-]+\.ghe\.com)$/.exec(hostname);
  return hosted ? `https://api.${hosted[1]}` : `${origin}/api/v3`;
}
