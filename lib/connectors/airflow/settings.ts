import { z } from "zod";
import { label } from "@/lib/base/fields";
import { issueOf, invalid, saying } from "@/lib/base/invalid";
import { webAddress } from "@/lib/features/channels/transport";
import { channelError } from "@/lib/i18n/en/channel-errors";
import { scheduleError } from "@/lib/i18n/en/schedule-errors";
import { isTimeZone } from "@/lib/rules/schedule/zones";
import { say } from "./say";

const address = webAddress
  .refine((url) => !/[@?#]/.test(url), saying(channelError("addressAlone")))
  .transform((url) => url.replace(/(\/api\/v2)?\/*$/, ""));

export const airflowSettings = z
  .strictObject({
    url: address,
    /** Where people open Airflow, if that is not where the server reaches it. */
    linkUrl: address.optional(),
    signIn: z.enum(["password", "token"]),
    username: label(200).optional(),
    password: z
      .string()
      .min(1, saying(invalid("empty")))
      .max(2000)
      .optional(),
    token: label(8000)
      .regex(/^[!-~]*$/, saying(say("badToken")))
      .optional(),
    /** For a DAG whose own file does not name its zone. */
    timeZone: label(100)
      .refine(isTimeZone, saying(scheduleError("notZone")))
      .optional(),
    /** How long the answer to a resume is waited for. */
    timeoutSeconds: z.int().min(1).max(120).optional(),
  })
  .superRefine((settings, context) => {
    const needed = settings.signIn === "token" ? (["token"] as const) : (["username", "password"] as const);
    for (const name of needed) if (!settings[name]) context.addIssue(issueOf(invalid("required"), [name]));
  });

export type AirflowSettings = z.output<typeof airflowSettings>;
