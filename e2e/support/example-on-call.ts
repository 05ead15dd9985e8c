export type Call = (
  method: string,
  path: string,
  options?: { body?: unknown; query?: Record<string, string> },
) => Promise<{ status: number; json: any }>;

export interface OnCall {
  decision(): Promise<any>;
  /** Such as `ok/verified`. */
  verdict(): Promise<string>;
  /** Such as `check notify found`. */
  findings(): Promise<string[]>;
  /** Answers each item with `yes` unless it is named here, and gives the decision that results. */
  answer(exceptions?: Record<string, "no" | "cannot_tell">): Promise<any>;
  /** Posts to a route that takes the period and its version. */
  post(path: string, body: object): ReturnType<Call>;
  /** Answers, orders a resume from where the gate then says, and gives the order's ID. */
  resume(exceptions?: Record<string, "no">): Promise<string>;
}

/** What the person on call does about one period, through the API. */
export function onCall(call: Call, job: string, period: string): OnCall {
  const person: OnCall = {
    decision: async () => (await call("GET", "/decision", { query: { job, period } })).json,
    async verdict() {
      const { state, reason } = await person.decision();
      return `${state}/${reason}`;
    },
    async findings() {
      const findings = (await person.decision()).probes.reports.flatMap((report: any) => report.findings);
      return findings.map(({ probe, stage, result }: any) => [probe, stage, result].filter(Boolean).join(" "));
    },
    async post(path, body) {
      return call("POST", path, { body: { job, period, version: (await person.decision()).version, ...body } });
    },
    async answer(exceptions = {}) {
      // An answer can add items to the list, or take them off.
      for (;;) {
        const decision = await person.decision();
        const open = decision.checklist.find(({ answer }: { answer: string | null }) => answer === null);
        if (!open) return decision;
        const answered = await person.post("/answers", { item: open.item, answer: exceptions[open.item] ?? "yes" });
        if (answered.status !== 200) throw new Error(`${open.item}: ${JSON.stringify(answered.json)}`);
      }
    },
    async resume(exceptions) {
      const { gate } = await person.answer(exceptions);
      const ordered = await person.post("/resumes", { fromStage: gate.fromStage, reason: "Checked the evidence." });
      if (ordered.status !== 201) throw new Error(`${JSON.stringify(gate)}: ${JSON.stringify(ordered.json)}`);
      return ordered.json.orderId;
    },
  };
  return person;
}
