import type { DecisionView } from "@/lib/protocol/periods";
import type { Finding } from "@/lib/rules/decision/findings";
import { isStopped } from "@/lib/rules/decision/types";
import type { Call } from "../support/example-on-call";
import { until } from "./until";

export type Ending = "finished by itself" | "resumed" | "closed as done" | "handed off";

export interface Desk {
  call: Call;
  /** Who takes a hand-off. */
  leadId: string;
}

/** What the findings say of an item. Nothing else is known to whoever answers. */
function answerFrom(findings: Finding[], item: string): "yes" | "no" | "cannot_tell" {
  const says = (probe: Finding["probe"], result: Finding["result"], stage?: string) => {
    const about = findings.filter((finding) => finding.probe === probe && finding.stage === stage);
    return about.length > 0 && about.every((finding) => finding.result === result);
  };
  if (item === "not_running") return says("process", "absent") ? "yes" : "cannot_tell";
  if (item === "input_ready") return says("input", "found") ? "yes" : "cannot_tell";
  if (item === "resend_allowed") return says("check", "absent", "notify") ? "yes" : "cannot_tell";
  if (!item.startsWith("done:")) throw new Error(`No probe speaks to ${item}.`);
  const stage = item.slice("done:".length);
  return says("check", "found", stage) ? "yes" : says("check", "absent", stage) ? "no" : "cannot_tell";
}

/** The one next thing to do about a stop whose findings are in. */
function nextAct({ checklist, gate }: DecisionView, findings: Finding[], leadId: string): [path: string, body: object] {
  const open = checklist.find(({ answer }) => answer === null);
  if (open) return ["/answers", { item: open.item, answer: answerFrom(findings, open.item) }];
  const reason = "Read the findings.";
  if (gate.action === "resume") return ["/resumes", { fromStage: gate.fromStage, reason }];
  if (gate.action === "close") return ["/closures", { as: "done", reason }];
  if (gate.action === "hand_off") return ["/handoffs", { to: leadId, condition: "The evidence can be read." }];
  throw new Error(`The gate offers nothing: ${JSON.stringify({ gate, findings })}`);
}

/** Plays the person on call, who has the decision page and nothing else. `onStillRunning`: they saw a live process. */
export async function recover(
  { call, leadId }: Desk,
  key: { job: string; period: string },
  onStillRunning: () => void,
): Promise<{ ending: Ending; decision: DecisionView }> {
  let decision: DecisionView;
  const post = async (path: string, body: object) => {
    const { status, json } = await call("POST", path, { body: { ...key, version: decision.version, ...body } });
    // 409: a late record changed the facts, so they read the page again.
    if (status >= 300 && status !== 409) throw new Error(`${path} answered ${status}: ${JSON.stringify(json)}`);
    return status < 300;
  };

  async function look(): Promise<boolean> {
    decision = (await call("GET", "/decision", { query: key })).json;
    if (decision.state === "ok" || decision.state === "closed" || decision.handoffs?.length) return true;
    if (!isStopped(decision.state) || decision.probes.waiting) return false;

    const findings = decision.probes.reports.flatMap((report) => report.findings);
    if (findings.some(({ probe, result }) => probe === "process" && result === "found")) {
      onStillRunning();
      return post("/probe-requests", {}).then(() => false);
    }
    return (await post(...nextAct(decision, findings, leadId))) && look();
  }

  await until(() => `the end of ${JSON.stringify(decision)}`, look, 500);
  return { ending: endingOf(decision!), decision: decision! };
}

function endingOf({ state, handoffs, orders }: DecisionView): Ending {
  if (handoffs.length > 0) return "handed off";
  if (state === "closed") return "closed as done";
  return orders.some((order) => order.runId) ? "resumed" : "finished by itself";
}
