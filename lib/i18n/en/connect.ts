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
  token: {
    title: "Job token",
    lead: "It lets the host report and take orders for this job. It can never answer a checklist or order a resume.",
    make: "Make a token",
    shownOnce: "The token is in the lines below. Copy them now: it is not shown again.",
    askAdmin: "Ask an admin for a job token.",
    environment: "Environment",
  },
  runner: {
    title: "With the runner",
    lead: "It runs each stage, reports it, and can resume from any of them. Put your own commands after “run:”. They never leave the host.",
    run: "In cron, in place of the job's command",
    agent: "Keep this running, to carry out resumes",
  },
  curl: {
    title: "Or with curl alone",
    lead: "Wrap the job as it is. Add lastStage to a report to say how far it came.",
    script: "Shell script",
  },
} as const;
