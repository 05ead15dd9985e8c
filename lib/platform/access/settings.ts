import { BlockList, isIP } from "node:net";
import { z } from "zod";
import { badInput, fieldError, parseInput } from "@/lib/base/errors";
import { label } from "@/lib/base/fields";
import { saying } from "@/lib/base/invalid";
import { oncePerProcess } from "@/lib/base/once-per-process";
import { accessError } from "@/lib/i18n/en/access-errors";

export interface Provider {
  issuer: string;
  clientId: string;
  clientSecret: string;
  name: string | null;
}

export interface AccessSettings {
  provider: Provider | null;
  trustedProxies: BlockList;
}

export const accessVariables = z.object({
  RESUMEGATE_OIDC_ISSUER: z
    .url({ protocol: /^https?$/, ...saying(accessError("notProviderAddress")) })
    .regex(/^(https:|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/, saying(accessError("needsHttps")))
    .optional()
    .describe(
      "The single sign-on issuer, without `/.well-known/openid-configuration`. Use https, except on this host.",
    ),
  RESUMEGATE_OIDC_CLIENT_ID: z.string().optional().describe("The client's ID at that provider."),
  RESUMEGATE_OIDC_CLIENT_SECRET: z.string().optional().describe("The client's secret."),
  RESUMEGATE_OIDC_NAME: label(40).optional().describe("The provider's name on the sign-in button."),
  RESUMEGATE_TRUSTED_PROXIES: z
    .string()
    .default("")
    .describe("The proxies whose `X-Forwarded-For` is trusted, such as `127.0.0.1,10.0.0.0/8`."),
});

const NEEDED = ["RESUMEGATE_OIDC_ISSUER", "RESUMEGATE_OIDC_CLIENT_ID", "RESUMEGATE_OIDC_CLIENT_SECRET"] as const;

function providerFrom(env: z.infer<typeof accessVariables>): Provider | null {
  const [issuer, clientId, clientSecret] = NEEDED.map((name) => env[name]);
  if (issuer && clientId && clientSecret)
    return { issuer: issuer.replace(/\/+$/, ""), clientId, clientSecret, name: env.RESUMEGATE_OIDC_NAME ?? null };
  const missing = NEEDED.filter((name) => !env[name]);
  if (missing.length === NEEDED.length) return null;
  throw badInput(...missing.map((path) => fieldError(path, accessError("signOnNeedsThis"))));
}

function proxiesFrom(text: string): BlockList {
  const proxies = new BlockList();
  for (const entry of text.split(/[\s,]+/).filter(Boolean)) {
    const [, address = "", prefix] = /^([^/]+)(?:\/(\d+))?$/.exec(entry) ?? [];
    const [family, bits] = isIP(address) === 6 ? (["ipv6", 128] as const) : (["ipv4", 32] as const);
    if (!isIP(address) || Number(prefix) > bits) {
      const message = accessError("notAnAddressRange", { entry });
      throw badInput(fieldError("RESUMEGATE_TRUSTED_PROXIES", message));
    }
    proxies.addSubnet(address, Number(prefix ?? bits), family);
  }
  return proxies;
}

export function readAccessSettings(variables: Record<string, string | undefined>): AccessSettings {
  const env = parseInput(accessVariables, Object.fromEntries(Object.entries(variables).filter(([, value]) => value)));
  return { provider: providerFrom(env), trustedProxies: proxiesFrom(env.RESUMEGATE_TRUSTED_PROXIES) };
}

/** First asked for at start-up, so a bad value stops the server there. */
export function accessSettings(): AccessSettings {
  return oncePerProcess("access-settings", () => readAccessSettings(process.env));
}
