import { LoaderCircle, Tags } from "lucide-react";
import { useState, type ReactNode } from "react";
import { StagePicker } from "@/components/periods/stage-graph/stage-picker";
import { useStageName } from "@/components/periods/stages";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Dialog } from "@/components/ui/dialog";
import { Options, SelectField, type Option } from "@/components/ui/fields";
import { DialogForm } from "@/components/ui/form-dialog";
import { FailureNotice } from "@/components/ui/notice";
import { usePreferences, useTranslator } from "@/components/ui/preferences-context";
import { useApiRead } from "@/components/ui/use-api";
import type { JobView } from "@/lib/protocol/jobs";
import { jobPath } from "@/lib/protocol/links";
import { REPEAT_SAFE_GROUNDS, STAGE_KINDS } from "@/lib/rules/decision/stages";
import { draftOf, inputOf } from "./draft";
import { writes, type StageDraft } from "./stage-drafts";

/** A stage's kind and its ground for repeating, as one choice. */
const ROLES = [...STAGE_KINDS, ...REPEAT_SAFE_GROUNDS];
type Role = (typeof ROLES)[number];
type Described = Omit<StageDraft, "needs">;

const roleOf = ({ kind, repeatSafe }: Described): Role => repeatSafe ?? kind;

function withRoles(stages: StageDraft[], roles: Map<string, Role>): StageDraft[] {
  return stages.map((stage) => {
    const role = roles.get(stage.name);
    if (!role) return stage;
    const kind = STAGE_KINDS.find((each) => each === role) ?? (writes(stage) ? stage.kind : "save");
    return { ...stage, kind, repeatSafe: REPEAT_SAFE_GROUNDS.find((each) => each === role) };
  });
}

interface FormProps {
  stages: Described[];
  submit: "save" | "keep";
  onSubmit: (roles: Map<string, Role>) => Promise<unknown>;
}

function KindsForm({ stages, submit, onSubmit }: FormProps): ReactNode {
  const t = useTranslator();
  const stageName = useStageName();
  const [roles, setRoles] = useState(new Map<string, Role>());
  const [selected, setSelected] = useState<string[]>([]);
  const options = ROLES.map((role): Option => [role, t(`graph.kinds.role.${role}`)]);

  const give = (names: string[], role: string): void =>
    setRoles(new Map([...roles, ...names.map((name) => [name, role as Role] as const)]));

  const roleNow = (stage: Described): Role => roles.get(stage.name) ?? roleOf(stage);
  const [ofSelected = "", another] = new Set(stages.filter(({ name }) => selected.includes(name)).map(roleNow));
  const count = stages.filter((stage) => roleNow(stage) !== roleOf(stage)).length;

  return (
    <DialogForm
      submitLabel={t(`graph.kinds.${submit}`, { count })}
      blocked={count === 0}
      editing={stages}
      onSubmit={() => onSubmit(roles)}
    >
      <StagePicker
        {...{ stages, selected }}
        onSelect={setSelected}
        sortOf={(stage) => t(`graph.kinds.role.${roleOf(stage)}`)}
      >
        {(stage) => (
          <select
            aria-label={t("graph.kinds.of", { stage: stageName(stage.name) })}
            className="control min-h-8 py-1 sm:w-72"
            value={roleNow(stage)}
            onChange={(event) => give([stage.name], event.target.value)}
          >
            <Options options={options} />
          </select>
        )}
      </StagePicker>
      <SelectField
        label={t("graph.kinds.forSelected", { count: selected.length })}
        disabled={selected.length === 0}
        options={[["", t("graph.kinds.choose")], ...options]}
        value={another ? "" : ofSelected}
        onChange={({ target }) => target.value && give(selected, target.value)}
      />
    </DialogForm>
  );
}

function KindsDialog({ size, children }: { size?: "small"; children: ReactNode }): ReactNode {
  const t = useTranslator();
  const trigger = (
    <Button icon={Tags} size={size}>
      {t("graph.kinds.open")}
    </Button>
  );
  return (
    <Dialog wide readFirst trigger={trigger} title={t("graph.kinds.title")} description={t("graph.kinds.description")}>
      {children}
    </Dialog>
  );
}

/** For the job's form, which saves the changes with its others. */
export function EditKindsDialog(props: { stages: StageDraft[]; onChange: (stages: StageDraft[]) => void }): ReactNode {
  const { stages, onChange } = props;
  return (
    <KindsDialog>
      <KindsForm stages={stages} submit="keep" onSubmit={async (roles) => onChange(withRoles(stages, roles))} />
    </KindsDialog>
  );
}

/** It reads the job itself, because a period's page has the stages of that period. */
function StoredKindsForm({ job }: { job: string }): ReactNode {
  const { ownZone } = usePreferences();
  const { data, failure } = useApiRead<JobView>(jobPath(job), { typed: false });

  // Saving replaces the whole definition, so the rest of it is read at the last moment.
  async function save(roles: Map<string, Role>): Promise<unknown> {
    const current = await callApi<JobView>("GET", jobPath(job));
    const draft = draftOf(current, ownZone);
    return callApi("PUT", jobPath(job), inputOf({ ...draft, stages: withRoles(draft.stages, roles) }, current.since));
  }

  if (data) return <KindsForm stages={data.stages} submit="save" onSubmit={save} />;
  return failure ? <FailureNotice failure={failure} /> : <LoaderCircle className="mx-auto my-8 animate-spin" />;
}

export function SaveKindsDialog({ job }: { job: string }): ReactNode {
  return (
    <KindsDialog size="small">
      <StoredKindsForm job={job} />
    </KindsDialog>
  );
}
