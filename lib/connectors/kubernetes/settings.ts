import { z } from "zod";
import { label, prose } from "@/lib/base/fields";
import { invalid, saying } from "@/lib/base/invalid";
import { scheduleError } from "@/lib/i18n/en/schedule-errors";
import { isTimeZone } from "@/lib/rules/schedule/zones";
import { say } from "./say";

const NAMESPACE = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/;

export const namespacesIn = (list = ""): string[] => [...new Set(list.split(/[\s,、]+/).filter(Boolean))];

const isNamespaceList = (list: string): boolean =>
  namespacesIn(list).length > 0 && namespacesIn(list).every((name) => NAMESPACE.test(name));

export const kubernetesSettings = z.strictObject({
  access: z.enum(["kubeconfig", "inCluster"]),
  kubeconfig: prose(100_000).optional(),
  /** All, unless given. */
  namespaces: prose(10_000)
    .refine(isNamespaceList, saying(say("badNamespaces")))
    .optional(),
  /** The controller manager's, which the API does not tell. UTC, unless given. */
  timeZone: label(100)
    .refine(isTimeZone, saying(scheduleError("notZone")))
    .optional(),
  /** With `{kind}`, `{namespace}` and `{name}`. Every viewer sees the links that it gives. */
  dashboardUrl: label(500)
    .refine((url) => /^https?:\/\/[^/@]+(\/|$)/.test(url) && URL.canParse(url), saying(invalid("notWebAddress")))
    .refine((url) => url.includes("{name}"), saying(say("dashboardNeedsName")))
    .optional(),
  /** How long the answer to a resume is waited for. */
  timeoutSeconds: z.int().min(1).max(120).optional(),
});

export type Settings = z.output<typeof kubernetesSettings>;
