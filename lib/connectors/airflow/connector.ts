import { offersInEvidence, retryInEvidence } from "@/lib/connectors/framework/gated-by-evidence";
import { onFirstUse } from "@/lib/connectors/framework/on-first-use";
import type { Connector } from "@/lib/core/sources/connector";
import type { Cursor } from "./poll";
import { airflowSettings, type AirflowSettings } from "./settings";
import { FORM, RESUME_WORDS } from "./words";

export const airflow: Connector<AirflowSettings, Cursor> = {
  kind: "airflow",
  title: "Airflow",
  definesStages: true,
  polling: {
    settings: airflowSettings,
    form: FORM,
    check: onFirstUse(() => import("./poll"), "check"),
    poll: onFirstUse(() => import("./poll"), "poll"),
  },
  queuedWork: retryInEvidence,
  lastLines: onFirstUse(() => import("./last-lines"), "lastLines"),
  resume: {
    scope: "any_stage",
    offers: offersInEvidence,
    words: RESUME_WORDS,
    prepare: onFirstUse(() => import("./resume"), "prepareResume"),
  },
};
