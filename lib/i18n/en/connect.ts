export const connect = {
  title: "Connect a job",
  define: {
    lead: "Step 1 of 2: describe the job. You can change all but its name later.",
    name: "Job name",
    nameRule: "Any text but a blank, “.” or “..”.",
    taken: "A job with this name exists already. Choose another name, or open it under Jobs.",
    submit: "Save and continue",
  },
  host: {
    title: "Connect {job}",
    lead: "Step 2 of 2: paste these on the host where it runs.",
    toJob: "Go to the job",
    waiting: "Waiting for its first record. This page will say when it arrives.",
    heard: "A record has arrived. The job is connected.",
  },
  download: {
    title: "Get the runner",
    lead: "One file from this server. The host needs only Node 20 or later.",
    label: "Download",
  },
  token: {
    title: "Job token",
    lead: "It lets the host report and take orders for this job. It can never answer a checklist or order a resume.",
    make: "Make a token",
    shownOnce: "The token is in the lines below. Copy them now: it is not shown again.",
    askAdmin: "Ask an admin for a job token.",
    environment: "Environment",
  },
  wrap: {
    title: "Wrap the job",
    lead: "Put your own command in place of ./your-job.sh. It runs as before, but once per period, and each run is recorded.",
    marksLead:
      "With these stages, the script has to mark each one, and confirm what it sent. To wrap a script unchanged, leave the job one stage that saves.",
    command: "Wherever the job is started",
    zone: "Cron reads these times in the host's own zone. Adjust the first five fields if that is not {zone}.",
  },
  agent: {
    title: "Start the agent",
    lead: "Optional. When the job stops, it gathers the evidence on the host for you.",
    leadResumes:
      "When the job stops, it gathers the evidence on the host for you, and carries out the resume that you order.",
    label: "Keep this running, once the job has run",
  },
  webhook: {
    title: "The webhook",
    lead: "Its receiver verifies each order with this secret, by the Standard Webhooks scheme.",
  },
  runner: {
    title: "Or stage by stage",
    lead: "The runner runs each stage, reports it, and can resume from any of them. Put your own commands after “run:”. They never leave the host.",
    run: "In cron, in place of the job's command",
  },
  curl: {
    title: "Or with curl alone",
    lead: "Wrap the job as it is. Add lastStage to a report to say how far it came.",
    script: "Shell script",
  },
} as const;
