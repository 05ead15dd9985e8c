import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { TextField } from "@/components/ui/fields";
import { useDuration } from "@/components/ui/time";
import type { DraftProps, NumberField as Name } from "./draft";

/** Where the API has the fields that it does not have under their own names. */
const PATHS: Partial<Record<Name, string>> = {
  everySeconds: "schedule.everySeconds",
  offset: "period",
  resumes: "caps.resumes",
  durationSeconds: "caps.durationSeconds",
  costUsd: "caps.costUsd",
  retryCount: "retry.count",
  retrySeconds: "retry.seconds",
  retryCostUsd: "retry.costUsd",
  timeoutSeconds: "resume.timeoutSeconds",
};

export function NumberField({
  name,
  optional,
  draft,
  edit,
}: DraftProps & { name: Name; optional?: boolean }): ReactNode {
  const t = useTranslations("jobForm.number");
  const duration = useDuration();
  const inWords = name.endsWith("Seconds") && Number(draft[name]) >= 60 && `= ${duration(Number(draft[name]))} · `;
  return (
    <TextField
      label={t(`${name}.label`)}
      hint={`${inWords || ""}${t(`${name}.hint`)}`}
      path={PATHS[name] ?? name}
      type="number"
      min={name === "offset" ? undefined : name === "alertAfter" ? 1 : 0}
      step={name === "costUsd" || name === "retryCostUsd" ? "any" : 1}
      required={!optional}
      value={draft[name]}
      onChange={(event) => edit({ [name]: event.target.value })}
    />
  );
}
