"use client";

import { ChartColumn, SearchX } from "lucide-react";
import { useTranslations } from "next-intl";
import { createSerializer, useQueryStates, type inferParserType } from "nuqs";
import { useId, useTransition, type ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Button, buttonClass } from "@/components/ui/button";
import { PANEL } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { CheckField, SelectField, TextField, type Option } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Link, LoadingBar } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeading, PageTitle } from "@/components/ui/page-heading";
import { PhoneFold } from "@/components/ui/phone-fold";
import { tagKey } from "@/lib/base/fields";
import type { ChosenRange, JobFigures, Stats } from "@/lib/protocol/figures";
import { jobPath } from "@/lib/protocol/links";
import { Breakdown } from "./breakdown";
import { csvName } from "./csv-button";
import { figuresParams } from "./figures-params";
import { RangePicker } from "./range-picker";
import { StagesChart, WorstJobsChart } from "./ranking-charts";
import { CostChart, DurationChart, OutcomesChart, RatesChart, ResponseChart, StopsChart } from "./series-charts";
import { Definitions, Totals } from "./totals";

type Params = inferParserType<typeof figuresParams>;

const withParams = createSerializer(figuresParams);

interface FiltersProps {
  params: Params;
  jobs: string[];
  tags: string[];
  onChange: (change: Partial<Params>) => void;
}

function Filters({ params: { job, tag, archived }, jobs, tags, onChange }: FiltersProps): ReactNode {
  const t = useTranslations("figures");
  const listId = useId();
  // An address may name a tag that only archived jobs have, or spell one in its own way.
  const chosen = tags.find((each) => tagKey(each) === tagKey(tag ?? "")) ?? tag ?? "";
  const options = [...new Set(["", ...tags, chosen])].map((each): Option => [each, each || t("filter.anyTag")]);
  return (
    <Form
      aria-label={t("filter.title")}
      className="flex flex-wrap items-end gap-x-4 gap-y-3"
      onSubmit={(values) => onChange({ job: values.job?.trim() || null })}
    >
      <div className="flex items-end gap-2 max-sm:w-full">
        <TextField
          key={job}
          label={t("job")}
          name="job"
          list={listId}
          defaultValue={job ?? ""}
          placeholder={t("filter.anyJob")}
          autoComplete="off"
          maxLength={200}
          className="flex-1 sm:w-64 sm:flex-none"
        />
        <Button type="submit">{t("filter.apply")}</Button>
      </div>
      <datalist id={listId}>
        {jobs.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <SelectField
        label={t("tag")}
        value={chosen}
        options={options}
        className="w-44"
        onChange={({ target }) => onChange({ tag: target.value || null })}
      />
      <CheckField
        label={t("filter.archived")}
        checked={archived}
        className="mb-1.5"
        onChange={({ target }) => onChange({ archived: target.checked })}
      />
      {(job ?? tag) && <Button onClick={() => onChange({ job: null, tag: null })}>{t("filter.clear")}</Button>}
    </Form>
  );
}

function Results({ stats, params }: { stats: Stats; params: Params }): ReactNode {
  const t = useTranslations("figures");
  const { range, from, to } = params;
  const jobLink = ({ job, archived }: JobFigures): ReactNode => (
    <>
      <Link href={withParams(jobPath(job), { range, from, to })} className="link">
        {job}
      </Link>{" "}
      {archived && <Badge>{t("archived")}</Badge>}
    </>
  );
  const { stopped, waiting, costUsd } = stats.total;
  const onlyJob = params.job ? stats.items[0]?.job : undefined;
  return (
    <>
      {stopped > 0 && (
        <Notice
          tone={stopped > waiting ? "tone-amber" : "tone-gray"}
          actions={
            <Link
              href={onlyJob ? jobPath(onlyJob) : withParams("/", { tag: params.tag })}
              className={buttonClass({ size: "small" })}
            >
              {t(onlyJob ? "openJob" : "openTriage")}
            </Link>
          }
        >
          {t("stillOpen", { count: stopped - waiting, waiting })}
        </Notice>
      )}
      <Totals total={stats.total} />
      <div className="grid gap-4 lg:grid-cols-2">
        {!onlyJob && <WorstJobsChart stats={stats} nameOf={jobLink} by="stops" />}
        {!onlyJob && <WorstJobsChart stats={stats} nameOf={jobLink} by="nights" />}
        <RatesChart stats={stats} />
        <OutcomesChart stats={stats} />
        <StopsChart stats={stats} />
        <StagesChart stats={stats} />
        <ResponseChart stats={stats} />
        <DurationChart stats={stats} />
        {costUsd > 0 && (
          <div className="min-w-0 lg:col-span-2">
            <CostChart stats={stats} />
          </div>
        )}
      </div>
      {!onlyJob && stats.tags.length > 0 && (
        <Breakdown
          title={t("byTag")}
          heading={t("tag")}
          sortParam="sortTags"
          fileName={csvName("tags", stats)}
          rows={stats.tags}
          keyOf={({ tag }) => tag}
          nameOf={({ tag, jobs }) => (
            <>
              <Link href={withParams("/figures", { ...params, tag })} className="link">
                {tag}
              </Link>{" "}
              <span className="ml-1 text-xs font-normal whitespace-nowrap text-muted">
                {t("jobCount", { count: jobs })}
              </span>
            </>
          )}
          keys={[
            [t("tag"), ({ tag }) => tag],
            [t("csv.jobs"), ({ jobs }) => jobs],
          ]}
        />
      )}
      <Breakdown
        title={t("byJob")}
        heading={t("job")}
        sortParam="sort"
        fileName={csvName("jobs", stats)}
        rows={stats.items}
        keyOf={({ job }) => job}
        nameOf={jobLink}
        keys={[
          [t("job"), ({ job }) => job],
          [t("csv.tags"), ({ tags }) => tags.join(", ")],
          [t("archived"), ({ archived }) => archived],
        ]}
      />
      <Definitions />
    </>
  );
}

interface Props {
  /** Null where the address names no job that exists. */
  stats: Stats | null;
  range: ChosenRange;
  tags: string[];
}

/** It does not follow changes: figures that move under someone who is reading them help nobody. */
export function FiguresScreen({ stats, range, tags }: Props): ReactNode {
  const t = useTranslations("figures");
  const explain = useTranslations("states.explain");
  const [loading, startTransition] = useTransition();
  const [params, setParams] = useQueryStates(figuresParams, { shallow: false, startTransition, history: "push" });
  const filtered = !!(params.job ?? params.tag);
  const empty = !stats ? "noJob" : stats.items.length > 0 ? "noPeriods" : filtered ? "noMatch" : "noJobs";
  return (
    <>
      <PageTitle>{t("title")}</PageTitle>
      {loading && <LoadingBar />}
      <PageHeading
        title={t("title")}
        lead={
          <p className="max-sm:hidden">
            {t("lead")} {explain("period")} {explain("stop")}
          </p>
        }
      />
      <div className={`${PANEL} flex flex-col gap-3 p-3 sm:p-4`}>
        <PhoneFold label={t("filter.title")} inUse={filtered || params.archived}>
          <Filters params={params} jobs={stats?.items.map(({ job }) => job) ?? []} tags={tags} onChange={setParams} />
        </PhoneFold>
        <RangePicker range={range} onChange={setParams} />
      </div>
      <div aria-busy={loading} className="space-y-4">
        {stats?.total.periods ? (
          <Results stats={stats} params={params} />
        ) : (
          <div className={PANEL}>
            <EmptyState icon={filtered ? SearchX : ChartColumn} title={t(`empty.${empty}.title`)}>
              {t(`empty.${empty}.body`)}
            </EmptyState>
          </div>
        )}
      </div>
    </>
  );
}
