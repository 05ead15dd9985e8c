import { useTranslations } from "next-intl";
import { createContext, use, useState, type ComponentType, type ReactNode } from "react";
import { Button } from "./button";
import { useOpenDialog } from "./dialog";
import { Notice } from "./notice";

export interface WatchedFacts {
  /** Differs whenever a person should look again before they act. */
  mark: string;
  Changes: ComponentType<{ since: string }>;
}

/** A page whose dialogs act on live facts gives them here, above its `DialogHost`. */
export const PageFacts = createContext<WatchedFacts | null>(null);

interface Unseen {
  /** While this holds, the action waits. */
  unread: boolean;
  notice: ReactNode;
}

/** Holds an action back once its facts have changed, until the person has read how. It watches while `facts` are given. */
export function useUnseenChanges(facts: WatchedFacts | null, detached = false): Unseen {
  const t = useTranslations("ways.outdated");
  const mark = facts?.mark;
  const [seen, setSeen] = useState({ mark, detached });
  if ((mark === undefined) !== (seen.mark === undefined)) setSeen({ mark, detached });
  const changes = facts && seen.mark !== undefined && seen.mark !== mark && <facts.Changes since={seen.mark} />;
  if (!changes && (!detached || seen.detached)) return { unread: false, notice: null };
  const read = <Button onClick={() => setSeen({ mark, detached })}>{t("seen")}</Button>;
  return {
    unread: true,
    notice: (
      <Notice role="alert" tone="tone-amber" title={t("title")}>
        {changes || <p>{t("detached")}</p>}
        <div className="pt-1">{read}</div>
      </Notice>
    ),
  };
}

function EditedMeanwhile(): ReactNode {
  const t = useTranslations("ways.outdated");
  return <p>{t("edited")}</p>;
}

/** The facts of a form that was filled from `editing`. */
export function editedFacts(editing: unknown): WatchedFacts {
  return { mark: JSON.stringify(editing), Changes: EditedMeanwhile };
}

/** It watches the page's facts, unless the dialog has its own. */
export function useChangesBehindDialog(own?: WatchedFacts): Unseen {
  const ofPage = use(PageFacts);
  return useUnseenChanges(own ?? ofPage, useOpenDialog().detached);
}
