export const n8n = {
  workflows: "Workflows",
  empty: { title: "No workflows yet", body: "A workflow appears here once it is active in n8n, or has run." },
  shape: {
    confirmed: "Nodes confirmed",
    unconfirmed: "Nodes not confirmed",
    oneStage: "One stage",
  },
  about: {
    confirmed:
      "A resume uses n8n's retry. It starts at the failed node, with the workflow as it was in that execution.",
    unconfirmed: "Until someone confirms which nodes write, every node is treated as writing and no retry is offered.",
    staysOneStage:
      "This job was confirmed as one stage, and is resumed by hand. Once someone confirms which nodes write, each node becomes a stage and n8n's retry can resume later executions.",
    oneStage:
      "Its nodes cannot be followed one by one, for example because it loops, has several triggers, or has a Merge and n8n's legacy (v0) execution setting. Resume it by hand in n8n.",
  },
  inactive: "It is switched off in n8n. If that is intended, pause the job.",
  noSchedule: {
    no_trigger: "It has no schedule trigger, so missed starts are not monitored.",
    not_exact:
      "Its schedule cannot be written exactly as a cron expression. To detect missed starts, set a schedule on the job's page.",
    not_saved: "It does not save successful executions, so missed starts cannot be detected.",
  },
  confirm: {
    open: "Confirm the nodes…",
    again: "Review the nodes…",
    title: "Which nodes write?",
    description:
      "A node that saves or sends is never run again until someone has checked its destination. If you are not sure, leave it as saving.",
    emptyIsFine: "No items means nothing to do",
    emptyIsFineHint:
      "Otherwise an execution that has no items left before its first write appears in Triage as a stop.",
    submit: "Confirm",
  },
  evidence: {
    title: "In n8n",
    execution: "Execution {id}",
    retryOf: "a retry of {id}",
    notEnded: "Its nodes are shown once it has ended.",
    noNodes: "n8n returned no nodes for this execution. It omits them when the data is large.",
    expired: "Its nodes are no longer stored in Resumegate.",
    none: "n8n has reported no execution for this period.",
    times: "{count, number} times",
    fromEditor: "Started from n8n's editor since then",
    fromEditorBody: "These are not counted as runs, but they may have saved or sent.",
  },
  status: {
    new: "Queued",
    running: "Running",
    waiting: "Waiting",
    success: "Succeeded",
    error: "Failed",
    crashed: "Crashed",
    canceled: "Cancelled",
    gone: "No longer in n8n",
    unknown: "Unknown",
  },
  node: { finished: "Finished", failed: "Failed", cut_off: "Interrupted", withheld: "Redacted: may have failed" },
} as const;
