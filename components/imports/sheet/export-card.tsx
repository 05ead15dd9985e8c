import { Download } from "lucide-react";
import { useTranslations } from "next-intl";
import { useId, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { TextField } from "@/components/ui/fields";
import { FailureNotice } from "@/components/ui/notice";
import { useApiRead } from "@/components/ui/use-api";

const FORMATS = { csv: "CSV", jsonl: "JSON Lines" };

export function ExportCard(): ReactNode {
  const t = useTranslations("importing.export");
  const listId = useId();
  const [job, setJob] = useState("");
  const name = job.trim();
  const [suggesting, setSuggesting] = useState(false);
  const { data } = useApiRead<{ items: { name: string }[] }>(suggesting ? "/jobs?limit=1000" : null);
  // A download cannot show why it was refused, so the job is looked for first.
  const { data: found, failure } = useApiRead(name ? `/jobs/${encodeURIComponent(name)}` : null);
  const ready = !name || !!found;
  const missing = failure?.code === "not_found";
  return (
    <Card title={t("title")}>
      <p className="mb-3 max-w-3xl text-sm text-muted">{t("lead")}</p>
      <form method="get" action="/api/v1/records/export" className="flex flex-wrap items-start gap-2">
        <TextField
          label={t("job")}
          hint={missing ? t("noSuchJob") : t("jobHint")}
          className="w-full sm:w-80"
          name="job"
          list={listId}
          autoComplete="off"
          value={job}
          onFocus={() => setSuggesting(true)}
          onChange={({ target }) => setJob(target.value.trimStart())}
        />
        <datalist id={listId}>
          {data?.items.map((item) => (
            <option key={item.name} value={item.name} />
          ))}
        </datalist>
        {Object.entries(FORMATS).map(([format, label]) => (
          <Button
            icon={Download}
            key={format}
            type="submit"
            name="format"
            value={format}
            disabled={!ready}
            className="sm:mt-6"
          >
            {label}
          </Button>
        ))}
      </form>
      <FailureNotice failure={missing ? null : failure} className="mt-3" />
    </Card>
  );
}
