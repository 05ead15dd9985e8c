import {
  Ban,
  CalendarX2,
  Check,
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CircleMinus,
  CirclePause,
  CirclePlay,
  CircleX,
  Clock,
  FileX2,
  Hand,
  History,
  Hourglass,
  MailWarning,
  StepForward,
  TriangleAlert,
  type LucideIcon,
} from "lucide-react";
import type { Tone } from "@/components/ui/badge";
import { useTranslator } from "@/components/ui/preferences-context";
import { stateNameOf, type OwnName } from "@/lib/protocol/state-names";
import type { State, Verdict } from "@/lib/rules/decision/types";

export interface Look {
  word: State | OwnName | "reported" | "unconfirmed" | "waiting" | "held";
  tone: Tone;
  icon: LucideIcon;
  hollow?: boolean;
}

/** The one map from a state to its colour and icon. */
export const STATE_LOOKS: Record<State, Omit<Look, "word">> = {
  not_started: { tone: "tone-violet", icon: CalendarX2 },
  stopped_at_input: { tone: "tone-orange", icon: FileX2 },
  saved_not_notified: { tone: "tone-amber", icon: MailWarning },
  unknown: { tone: "tone-red", icon: CircleHelp },
  resuming: { tone: "tone-blue", icon: StepForward },
  running: { tone: "tone-blue", icon: CirclePlay },
  due: { tone: "tone-gray", icon: Clock },
  paused: { tone: "tone-gray", icon: CirclePause },
  ok: { tone: "tone-green", icon: CircleCheck },
  closed: { tone: "tone-gray", icon: CircleMinus },
};

export const OWN_NAME_LOOKS: Record<OwnName, Omit<Look, "word">> = {
  failed: { tone: "tone-orange", icon: CircleX },
  failed_may_have_written: { tone: "tone-red", icon: CircleX },
  start_refused: { tone: "tone-violet", icon: Ban },
  stale_input: { tone: "tone-amber", icon: History },
  out_of_range: { tone: "tone-amber", icon: TriangleAlert },
};

const LOOKS = { ...STATE_LOOKS, ...OWN_NAME_LOOKS };

export function lookOf({ state, reason }: Verdict, jobConfirmed: boolean): Look {
  if (state === "ok" && !jobConfirmed)
    return { word: "unconfirmed", tone: "tone-gray", icon: CircleDashed, hollow: true };
  if (state === "ok" && reason === "reported")
    return { word: "reported", tone: "tone-green", icon: Check, hollow: true };
  if (reason === "waiting") return { word: reason, tone: "tone-gray", icon: Hourglass };
  if (reason === "upstream_stopped" || reason === "requested")
    return { word: "waiting", tone: "tone-violet", icon: Hourglass, hollow: true };
  if (reason === "upstream_skipped" || reason === "upstream_late" || reason === "upstream_done")
    return { word: "held", tone: "tone-violet", icon: Hand };
  const word = stateNameOf({ state, reason });
  return { word, ...LOOKS[word] };
}

export function useLookWord(): (word: Look["word"]) => string {
  const t = useTranslator();
  return (word) => t(`states.state.${word}`);
}
