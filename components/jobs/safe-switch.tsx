import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useHasRole } from "@/components/shell/current-user";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { SelectField } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { jobPath } from "@/lib/protocol/links";
import { REPEAT_SAFE_GROUNDS } from "@/lib/rules/decision/stages";

/** Asks why a job is safe to run again. The form gets the answer as `ground`. */
export function GroundField(): ReactNode {
  const t = useTranslations("job.safe");
  const groundName = useTranslations("jobForm.stages.ground");
  return (
    <SelectField
      label={t("ground")}
      hint={t("groundHint")}
      name="ground"
      required
      options={[["", t("choose")], ...REPEAT_SAFE_GROUNDS.map((ground) => [ground, groundName(ground)] as const)]}
    />
  );
}

/** For pollers and syncs. Switching it on asks why a repeat does no harm. */
export function SafeSwitch({ job, on }: { job: string; on: boolean }): ReactNode {
  const t = useTranslations("job.safe");
  const canAct = useHasRole("responder");
  const change = on ? "turnOff" : "turnOn";
  const trigger = (
    <button
      type="button"
      role="switch"
      aria-checked={on}
      aria-label={t("title")}
      disabled={!canAct}
      className="group flex min-h-7 items-center gap-2 rounded-full text-sm text-muted disabled:cursor-not-allowed"
    >
      <span aria-hidden>{t(on ? "on" : "off")}</span>
      <span className="flex h-5.5 w-10 rounded-full border border-edge bg-sunken p-0.5 group-aria-checked:justify-end group-aria-checked:border-action group-aria-checked:bg-action">
        <span className="size-4 rounded-full bg-edge group-aria-checked:bg-white" />
      </span>
    </button>
  );
  const dialog = (
    <FormDialog
      trigger={trigger}
      title={t(`${change}.title`)}
      description={t(`${change}.description`)}
      submitLabel={t(`${change}.submit`)}
      onSubmit={({ ground = null }) => callApi("PUT", `${jobPath(job)}/safe-to-run-again`, { ground })}
    >
      {!on && <GroundField />}
    </FormDialog>
  );
  return (
    <Card title={t("title")} aside={dialog}>
      <p className="text-sm text-muted">{t(on ? "whileOn" : "whileOff")}</p>
    </Card>
  );
}
