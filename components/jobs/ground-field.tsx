import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { SelectField } from "@/components/ui/fields";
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
