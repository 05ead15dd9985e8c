import { statements, type Phrase, type Statement } from "@/lib/base/statement";
import { runReports } from "@/lib/i18n/en/run-reports";

export const runSays = statements("hostSays.run", runReports);

/** A whole sentence about a stage. */
export const stageDid = ({ name }: { name: string }, did: Phrase): Statement => runSays("stage", { stage: name, did });
