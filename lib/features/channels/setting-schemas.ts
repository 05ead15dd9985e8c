import { z } from "zod";
import { label } from "@/lib/base/fields";
import { isLinkLocal } from "@/lib/platform/outgoing/link-local";

export const NOT_LINK_LOCAL = "A link-local address is not allowed.";

export const webAddress = label(2000)
  .pipe(z.url({ protocol: /^https?$/, error: "Give an http or https address." }))
  .refine((url) => !URL.canParse(url) || !isLinkLocal(new URL(url).hostname), NOT_LINK_LOCAL);

/** Where a service with a fixed address is reached. It is shown again, so it may hold no secret. */
export function baseAddress(usual: string): z.ZodType<string> {
  return webAddress
    .refine((url) => !/[@?#]/.test(url), "Give the address alone, with no user, password or query.")
    .transform((url) => url.replace(/\/+$/, ""))
    .default(usual);
}

/** It goes into a header. */
export const accessToken = label(500).regex(/^[!-~]*$/, "A token has only ASCII letters, digits and signs.");

export function originOf(url: string): string {
  return new URL(url).origin;
}
