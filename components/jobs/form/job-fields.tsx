import { Lock } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { WebhookSecret } from "@/components/jobs/webhook-secret";
import { useConnectors, useConnectorWords } from "@/components/shell/connectors";
import { useHasRole } from "@/components/shell/current-user";
import { TextField, ChoiceField, CheckField, TextArea } from "@/components/ui/fields";
import { FormSection } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { usePreferences } from "@/components/ui/preferences-context";
import type { JobView } from "@/lib/protocol/jobs";
import { isOwnWay, type ResumeWay } from "@/lib/protocol/orders";
import { CAPS, TIME_LIMITS, RETRY_CAPS, type DraftProps } from "./draft";
import { NumberField } from "./number-field";

function WebhookFields(props: DraftProps): ReactNode {
  const t = useTranslations("jobForm.webhook");
  const { draft, edit } = props;
  if (!useHasRole("admin")) return <Notice icon={Lock}>{t("adminsOnly")}</Notice>;
  return (
    <div className="grid gap-4 sm:grid-cols-3">
      <TextField
        className="sm:col-span-2"
        label={t("url")}
        path="resume.url"
        hint={t("urlHint")}
        type="url"
        maxLength={2000}
        autoComplete="off"
        required
        value={draft.webhookUrl}
        onChange={(event) => edit({ webhookUrl: event.target.value })}
      />
      <NumberField name="timeoutSeconds" optional {...props} />
    </div>
  );
}

export function AboutFields({ draft, edit, children }: DraftProps & { children?: ReactNode }): ReactNode {
  const t = useTranslations("jobForm.about");
  return (
    <FormSection title={t("title")} lead={t("lead")}>
      {children}
      <TextArea
        label={t("description")}
        path="description"
        hint={t("descriptionHint")}
        rows={2}
        maxLength={500}
        value={draft.description}
        onChange={(event) => edit({ description: event.target.value })}
      />
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField
          label={t("owner")}
          hint={t("ownerHint")}
          path="owner"
          maxLength={100}
          value={draft.owner}
          onChange={(event) => edit({ owner: event.target.value })}
        />
        <TextField
          label={t("tags")}
          hint={t("tagsHint")}
          path="tags"
          autoCapitalize="off"
          value={draft.typedTags ?? draft.tags.join(", ")}
          onChange={({ target: { value } }) =>
            edit({
              typedTags: value,
              tags: [...new Set(value.split(/[,、，]/).map((tag) => tag.trim()))].filter(Boolean),
            })
          }
        />
      </div>
      <TextField
        label={t("runbook")}
        hint={t("runbookHint")}
        path="runbook"
        inputMode="url"
        autoCapitalize="off"
        spellCheck={false}
        value={draft.runbook}
        onChange={(event) => edit({ runbook: event.target.value })}
      />
      <CheckField
        label={t("urgent")}
        hint={t("urgentHint")}
        checked={draft.urgent}
        onChange={(event) => edit({ urgent: event.target.checked })}
      />
    </FormSection>
  );
}

/** `job` is absent until it has first been saved. */
export function ResumeFields({ job, ...props }: DraftProps & { job?: JobView }): ReactNode {
  const t = useTranslations("jobForm.resume");
  const [connectorOf, say] = [useConnectors(), useConnectorWords()];
  const offerWebhook = useHasRole("admin") || job?.resume.via === "webhook";
  const { draft, edit } = props;
  // A source's job has no runner, so it is offered only what its source can do.
  const own: ResumeWay[] = job?.source ? [job.source.way] : ["manual", "agent"];
  const choices = new Set<ResumeWay>([...own, "by_hand", ...(offerWebhook ? (["webhook"] as const) : []), draft.via]);
  return (
    <FormSection title={t("title")} lead={t("lead")}>
      <ChoiceField
        label={t("via.label")}
        path="resume"
        value={draft.via}
        choices={[...choices]}
        word={(via) => (isOwnWay(via) ? t(`via.${via}`) : (say(connectorOf(via)?.resume?.choice) ?? via))}
        onChange={(via) => edit({ via })}
      />
      {draft.via === "webhook" && <WebhookFields {...props} />}
      {draft.via === "webhook" && job && <WebhookSecret job={job} />}
      <div className="grid gap-4 sm:grid-cols-3">
        {CAPS.map((cap) => (
          <NumberField key={cap} name={cap} optional {...props} />
        ))}
      </div>
      <CheckField
        label={t("needsApproval")}
        path="needsApproval"
        hint={t("needsApprovalHint")}
        checked={draft.needsApproval}
        onChange={(event) => edit({ needsApproval: event.target.checked })}
      />
      {(job?.runner?.kind === "wrapped" || connectorOf(job?.resumeWay ?? "")?.mayWorkOnToday || job?.worksOnPeriod) && (
        <CheckField
          label={t("worksOnPeriod")}
          hint={t("worksOnPeriodHint")}
          checked={draft.worksOnPeriod}
          onChange={(event) => edit({ worksOnPeriod: event.target.checked })}
        />
      )}
      {(job?.runner || job?.restSafe) && (
        <CheckField
          label={t("restSafe")}
          hint={t("restSafeHint")}
          checked={draft.restSafe}
          onChange={(event) => edit({ restSafe: event.target.checked })}
        />
      )}
    </FormSection>
  );
}

export function TimingFields(props: DraftProps): ReactNode {
  const t = useTranslations("jobForm.timing");
  const { ownZone } = usePreferences();
  const { draft, edit } = props;
  return (
    <FormSection title={t("title")} lead={t("lead")}>
      <div className="grid gap-4 sm:grid-cols-2">
        {TIME_LIMITS.map((limit) => (
          <NumberField key={limit} name={limit} {...props} />
        ))}
        <ChoiceField
          label={t("catchUp.label")}
          value={draft.catchUp}
          choices={["each", "latest"]}
          word={(way) => t(`catchUp.${way}`)}
          onChange={(catchUp) => edit({ catchUp })}
        />
        <TextField
          label={t("since")}
          path="since"
          hint={t("sinceHint", { zone: ownZone })}
          type="datetime-local"
          value={draft.since}
          onChange={(event) => edit({ since: event.target.value })}
        />
      </div>
    </FormSection>
  );
}

export function AlertFields(props: DraftProps): ReactNode {
  const t = useTranslations("jobForm.alerts");
  const { draft, edit } = props;
  return (
    <FormSection title={t("title")} lead={t("lead")}>
      <div className="grid gap-4 sm:grid-cols-2">
        <ChoiceField
          label={t("way.label")}
          value={draft.alerts}
          choices={["page", "summary"]}
          word={(way) => t(`way.${way}`)}
          onChange={(alerts) => edit({ alerts })}
        />
        <NumberField name="alertAfter" {...props} />
        <NumberField name="lateSeconds" {...props} />
      </div>
    </FormSection>
  );
}

export function RetryFields(props: DraftProps): ReactNode {
  const t = useTranslations("jobForm.retry");
  const { draft, edit } = props;
  return (
    <FormSection title={t("title")} lead={t("lead")}>
      <CheckField
        label={t("retries")}
        hint={t("retriesHint")}
        checked={draft.retries}
        onChange={(event) => edit({ retries: event.target.checked })}
      />
      {draft.retries && (
        <div className="grid gap-4 sm:grid-cols-3">
          {RETRY_CAPS.map((cap) => (
            <NumberField key={cap} name={cap} {...props} />
          ))}
        </div>
      )}
      <ChoiceField
        label={t("overlap.label")}
        value={draft.overlap}
        choices={["hold", "allow"]}
        word={(overlap) => t(`overlap.${overlap}`)}
        onChange={(overlap) => edit({ overlap })}
      />
    </FormSection>
  );
}
