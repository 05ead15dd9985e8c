import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Verdict } from "@/lib/rules/decision/types";
import { lookOf } from "./state-look";
import { useLookWord } from "./use-look-word";

export function StateBadge({ verdict, jobConfirmed }: { verdict: Verdict; jobConfirmed: boolean }): ReactNode {
  const lookWord = useLookWord();
  const { word, ...look } = lookOf(verdict, jobConfirmed);
  return <Badge {...look}>{lookWord(word)}</Badge>;
}
