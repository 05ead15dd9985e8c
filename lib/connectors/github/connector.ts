import { offersInEvidence } from "@/lib/connectors/framework/gated-by-evidence";
import { onFirstUse } from "@/lib/connectors/framework/on-first-use";
import type { Connector } from "@/lib/core/sources/connector";
import type { Cursor } from "./poll";
import { githubSettings, type GithubSettings } from "./settings";
import { FORM, RESUME_WORDS } from "./words";

export const github: Connector<GithubSettings, Cursor> = {
  kind: "github",
  title: "GitHub Actions",
  shortTitle: "GitHub",
  definesStages: true,
  polling: {
    settings: githubSettings,
    form: FORM,
    check: onFirstUse(() => import("./find-workflows"), "checkAccess"),
    poll: onFirstUse(() => import("./poll"), "poll"),
  },
  resume: {
    scope: "any_stage",
    words: RESUME_WORDS,
    mayWorkOnToday: true,
    offers: offersInEvidence,
    prepare: onFirstUse(() => import("./resume"), "prepareResume"),
  },
  lastLines: onFirstUse(() => import("./last-lines"), "lastLines"),
};
