import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { pingSnippet } from "@/components/jobs/snippets";
import { PINGS_PATH } from "@/components/shell/import-links";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { TextField } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import type { PingAddresses } from "@/lib/connectors/healthchecks/views";
import { jobPath } from "@/lib/protocol/links";

export function AddressCard({ job, addresses }: { job: string; addresses: PingAddresses }): ReactNode {
  const t = useTranslations("pings.address");
  const shared = useTranslations("pings");
  const guide = useTranslations("connect.ping");
  const { enabled, byUuid, bySlug, slug, postOnly, keywords } = addresses;
  const change = (body: object): Promise<unknown> => callApi("POST", `${jobPath(job)}/ping-addresses`, body);
  const slugTitle = t(enabled ? "changeSlug" : "make");
  return (
    <Card title={t("title")}>
      <div className="space-y-3">
        <p className="max-w-3xl text-sm text-muted">{t(enabled ? "body" : "none")}</p>
        {byUuid && <CodeBlock label={guide("line")} text={pingSnippet(byUuid)} />}
        <p className="max-w-3xl text-sm text-muted">{guide("limits")}</p>
        {byUuid && <CodeBlock label={t("byUuid")} text={byUuid} />}
        {enabled && !byUuid && <Notice tone="tone-amber">{shared("unreadable")}</Notice>}
        {bySlug && <CodeBlock label={t("bySlug")} text={bySlug} />}
        {slug && !bySlug && (
          <p className="text-sm wrap-anywhere">
            {t.rich("needsKey", {
              slug,
              link: (words) => (
                <Link href={PINGS_PATH} className="link underline">
                  {words}
                </Link>
              ),
            })}
          </p>
        )}
        {postOnly && <Notice>{t("postOnly")}</Notice>}
        {keywords && (
          <Notice title={t("keywords.title")}>
            {(["failure", "success", "start"] as const)
              .filter((kind) => keywords[kind].length > 0)
              .map((kind) => (
                <p key={kind}>{t(`keywords.${kind}`, { words: keywords[kind].join(", ") })}</p>
              ))}
            <p>{t("keywords.other")}</p>
          </Notice>
        )}
        <div className="flex flex-wrap gap-2">
          <FormDialog
            trigger={<Button>{slugTitle}</Button>}
            title={slugTitle}
            description={t(enabled ? "changeSlugDescription" : "makeDescription")}
            onSubmit={(values) => change({ slug: values.slug ?? null })}
          >
            <TextField label={t("slug")} hint={t("slugHint")} name="slug" defaultValue={slug ?? ""} maxLength={100} />
          </FormDialog>
          {enabled && (
            <FormDialog
              danger
              trigger={<Button>{t("rotate")}</Button>}
              title={t("rotate")}
              description={t("rotateDescription")}
              onSubmit={() => change({ rotate: true })}
            />
          )}
        </div>
      </div>
    </Card>
  );
}
