import type { DecisionView } from "@/lib/protocol/periods";
import type { Sitting } from "./sitting";
import { fill, type Words } from "./words";

type Catalogue = Words["checklist"]["item"];

export interface ItemWords {
  kind: keyof Catalogue;
  stage?: string;
  question: string;
  short: string;
  how?: string;
  trap?: string;
  ifNo: string;
}

export function itemWords({ job, words }: Sitting, { period, stages }: DecisionView, item: string): ItemWords {
  const catalogue = words.checklist.item;
  const stage = stages.find(({ name }) => item === `done:${name}`);
  const kind = (stage ? (stage.kind === "external" ? "sent" : "saved") : item) as keyof Catalogue;
  if (kind === "custom" || !Object.hasOwn(catalogue, kind)) {
    const { question = item, howToCheck } = job.checks.find(({ id }) => item === `check:${id}`) ?? {};
    return { kind: "custom", question, short: question, how: howToCheck, ifNo: catalogue.custom.ifNo };
  }
  const part = (name: keyof Catalogue["saved"]): string =>
    fill(catalogue[kind][name], { stage: stage?.name ?? "", period });
  return {
    kind,
    stage: stage?.name,
    question: part("question"),
    short: part("short"),
    how: part("how"),
    trap: part("trap"),
    ifNo: part("ifNo"),
  };
}
