import { retryInEvidence } from "@/lib/connectors/framework/gated-by-evidence";
import { onFirstUse } from "@/lib/connectors/framework/on-first-use";
import type { Connector } from "@/lib/core/sources/connector";
import type { Cursor } from "./cursor";
import { kubernetesSettings, type Settings } from "./settings";
import { FORM, RESUME_WORDS } from "./words";

export const kubernetes: Connector<Settings, Cursor> = {
  kind: "kubernetes",
  title: "Kubernetes",
  definesStages: true,
  polling: {
    settings: kubernetesSettings,
    form: FORM,
    check: onFirstUse(() => import("./poll"), "check"),
    poll: onFirstUse(() => import("./poll"), "poll"),
  },
  resume: {
    scope: "any_stage",
    mayWorkOnToday: true,
    words: RESUME_WORDS,
    offers: onFirstUse(() => import("./offers"), "offers"),
    prepare: onFirstUse(() => import("./resume"), "prepare"),
  },
  queuedWork: retryInEvidence,
  lastLines: onFirstUse(() => import("./last-lines"), "lastLines"),
};
