const ON = `on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:`;

/** A diamond, whose jobs are listed under other names than their IDs. */
export const DIAMOND = `name: Nightly close
${ON}
jobs:
  extract:
    name: Extract sales
  ledger:
    name: Post to the ledger
    needs: extract
  invoices:
    name: Send invoices
    needs: extract
  report:
    needs: [ledger, invoices]
`;

/** A workflow named Nightly with these jobs, each given in YAML's flow style. */
export function workflowWith(jobs: Record<string, string>, on = ON): string {
  return `name: Nightly\n${on}\njobs:\n${Object.entries(jobs)
    .map(([id, job]) => `  ${id}: { ${job} }\n`)
    .join("")}`;
}

export const scheduledAt = (...crons: string[]) =>
  `on:\n  workflow_dispatch:\n  schedule:\n${crons.map((cron) => `    - cron: "${cron}"`).join("\n")}`;

/** What lets Resumegate start a period that has no run. */
export const STARTABLE = `run-name: Nightly \${{ inputs.resumegate_request }}
${ON}
    inputs:
      resumegate_request:
      resumegate_period:`;
