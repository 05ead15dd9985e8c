import { ClipboardPaste } from "lucide-react";
import { useTranslations } from "next-intl";
import { useMemo, useState, type ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { Button } from "@/components/ui/button";
import { Dialog, DialogFoot, useOpenDialog } from "@/components/ui/dialog";
import { CheckField, SelectField, TextArea, type Option } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { FailureNotice, Notice } from "@/components/ui/notice";
import { useChangesBehindDialog } from "@/components/ui/unseen-changes";
import { useAction } from "@/components/ui/use-api";
import { chunks } from "@/lib/base/collections";
import { itemIdFault, MOST_IDS_AT_ONCE, type ItemsChanged } from "@/lib/protocol/items";
import { IdList } from "./item-rows";
import { plainReading, readingsOf, type Reading } from "./pasted-ids";
import { useItemPage, useRule } from "./use-items";

/** How many of the items in doubt are compared with the text, to tell how it is meant. */
const SAMPLE = 1000;
const MOST_EXAMPLES = 5;

type Send = (ids: string[]) => Promise<ItemsChanged>;

/** A Yes can put the items after it in doubt, and some of those may have been pasted too, so they are offered again. */
async function answerAll(ids: string[], send: Send, onProgress: (count: number) => void): Promise<ItemsChanged> {
  const result = {
    changed: 0,
    unknown: ids.filter((id) => itemIdFault(id)),
    unchanged: ids.filter((id) => !itemIdFault(id)),
  };
  for (let before = -1; result.changed > before;) {
    before = result.changed;
    for (const part of chunks(result.unchanged.splice(0), MOST_IDS_AT_ONCE)) {
      const { changed, unknown, unchanged } = await send(part);
      result.changed += changed;
      result.unknown.push(...unknown);
      result.unchanged.push(...unchanged);
      onProgress(result.changed);
    }
  }
  return result;
}

function Unmatched({ kind, ids }: { kind: "unknown" | "unchanged"; ids: string[] }): ReactNode {
  const t = useTranslations("batch.paste");
  if (ids.length === 0) return null;
  return (
    <Notice tone={kind === "unknown" ? "tone-amber" : "tone-gray"} title={t(`${kind}.title`, { count: ids.length })}>
      <p>{t(`${kind}.body`)}</p>
      <IdList ids={ids} shown={kind === "unknown" ? undefined : MOST_EXAMPLES} />
    </Notice>
  );
}

interface ResultProps {
  stage: string;
  result: ItemsChanged;
  onBack: () => void;
}

function PasteResult({ stage, result, onBack }: ResultProps): ReactNode {
  const t = useTranslations("batch.paste");
  const count = useDecisionPage().decision.items.find((each) => each.stage === stage)?.inDoubt ?? 0;
  const rule = useRule(stage);
  const { close } = useOpenDialog();
  const { unread, notice } = useChangesBehindDialog();
  const { run, busy, failure } = useAction();
  async function answerNo(): Promise<void> {
    if (await run(() => rule({ ruling: "no", group: "in_doubt", count }))) close();
  }
  return (
    <div className="space-y-3 text-sm">
      <p role="status" tabIndex={-1} ref={focusOnce} className="text-base font-semibold outline-none">
        {t("answered", { count: result.changed })}
      </p>
      <Unmatched kind="unknown" ids={result.unknown} />
      <Unmatched kind="unchanged" ids={result.unchanged} />
      <p>{count > 0 ? t("rest", { count }) : t("noRest")}</p>
      {count > 0 && !busy && notice}
      <FailureNotice failure={failure} />
      <DialogFoot leave={t("leave")}>
        {count > 0 && (
          <>
            <Button onClick={onBack}>{t("back")}</Button>
            <Button
              variant={result.unknown.length > 0 || result.changed === 0 ? "plain" : "primary"}
              busy={busy}
              disabled={unread && !busy}
              onClick={answerNo}
            >
              {t("noForRest", { count })}
            </Button>
          </>
        )}
      </DialogFoot>
    </div>
  );
}

function focusOnce(element: HTMLElement | null): void {
  element?.focus();
}

function PasteSteps({ stage }: { stage: string }): ReactNode {
  const t = useTranslations("batch.paste");
  const rule = useRule(stage);
  const { run, busy, failure } = useAction();
  const { unread, notice } = useChangesBehindDialog();
  const [text, setText] = useState("");
  const [chosen, setChosen] = useState("");
  const [overrule, setOverrule] = useState(false);
  const [progress, setProgress] = useState(0);
  const [result, setResult] = useState<ItemsChanged>();

  const sample = useItemPage({ stage, state: "asked" }, SAMPLE).items;
  const readings = useMemo(() => readingsOf(text), [text]);
  const plain = useMemo(() => plainReading(readings, new Set(sample?.map(({ id }) => id))), [readings, sample]);
  const reading = readings.find(({ as }) => String(as) === chosen) ?? plain;

  // The number of the rest is right only once the page has been read again.
  if (result && !busy) return <PasteResult stage={stage} result={result} onBack={() => setResult(undefined)} />;

  const optionOf = ({ as, ids }: Reading): Option => [
    String(as),
    t("reading", {
      how: typeof as === "number" ? t("column", { number: as }) : t(as),
      count: ids.length,
      first: ids[0]?.slice(0, 30) ?? "",
    }),
  ];
  async function submit(): Promise<void> {
    const send: Send = (ids) => rule({ ruling: "yes", ids, expect: overrule ? undefined : null });
    setProgress(0);
    setResult(await answerAll(reading?.ids ?? [], send, setProgress));
  }

  return (
    <Form className="space-y-4" onSubmit={() => run(submit)}>
      <div className="[&_textarea]:font-mono [&_textarea]:text-xs/5">
        <TextArea
          autoFocus
          label={t("label")}
          hint={t("hint")}
          rows={8}
          maxLength={undefined}
          spellCheck={false}
          wrap="off"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      </div>
      {readings.length > 1 && (
        <SelectField
          label={t("readAs")}
          hint={!reading && t("ambiguous")}
          value={String(reading?.as ?? "")}
          onChange={(event) => setChosen(event.target.value)}
          options={[...(reading ? [] : [["", t("choose")] as const]), ...readings.map(optionOf)]}
        />
      )}
      {!busy && notice}
      <FailureNotice failure={failure} />
      {progress > 0 && (busy || failure) && (
        <p role="status" className="text-sm text-muted tabular-nums">
          {t("soFar", { count: progress })}
        </p>
      )}
      {(overrule || failure?.code === "out_of_date") && (
        <CheckField label={t("overrule")} checked={overrule} onChange={(event) => setOverrule(event.target.checked)} />
      )}
      <DialogFoot>
        <Button type="submit" variant="primary" busy={busy} disabled={!busy && (!reading || unread)}>
          {t("submit", { count: reading?.ids.length ?? 0 })}
        </Button>
      </DialogFoot>
    </Form>
  );
}

export function PasteDialog({ stage }: { stage: string }): ReactNode {
  const t = useTranslations("batch.paste");
  return (
    <Dialog
      trigger={<Button icon={ClipboardPaste}>{t("open")}</Button>}
      title={t("title")}
      description={t("description")}
    >
      <PasteSteps stage={stage} />
    </Dialog>
  );
}
