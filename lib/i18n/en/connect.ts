export const connect = {
  title: "Connect a job",
  bySource:
    "{system} runs this job, and Resumegate reads its runs from there. There is nothing to install. If the job also reported by itself, each run would count twice.",
  define: {
    lead: "Step 1 of 2: describe the job. You can change any of this later.",
    name: "Job name",
    nameRule: "The name cannot be blank, “.” or “..”.",
    taken: "This name is taken. Choose another, or open the existing job under Jobs.",
    submit: "Save and continue",
  },
  host: {
    title: "Connect {job}",
    lead: "Step 2 of 2: paste these lines on the host where the job runs.",
    toJob: "Go to the job",
    waiting: "The job has not reported a run yet. This page will update when it does.",
    heard: "A record has arrived. The job is connected.",
  },
  download: {
    title: "Get the runner",
    lead: "The runner starts your command and reports how it went. It is one file from this server, and needs only Node 20 or later.",
    label: "Download",
  },
  token: {
    title: "Job token",
    lead: "With this token, the host can report runs of this job and receive its resume requests. It can never answer a checklist or request a resume.",
    make: "Make a token",
    shownOnce: "The token is in the lines below. Copy them now, because it is not shown again.",
    askAdmin: "Ask an admin for a job token.",
    environment: "Environment",
  },
  wrap: {
    title: "Wrap the job",
    lead: "Put your own command in place of ./your-job.sh. Each run is recorded, and a second start for the same period (the day or hour whose work the run does) is blocked.",
    marksLead:
      "With these stages, the script has to report when each one begins, and that what it sent has arrived. To wrap a script without changing it, give the job a single stage that saves.",
    command: "Use this wherever the job is started",
    zone: "Cron reads these times in the host's own zone. Adjust the first five fields if that is not {zone}.",
  },
  agent: {
    title: "Start the agent",
    lead: "This is optional. When the job stops, the agent inspects the host and shows you what it found.",
    leadResumes:
      "When the job stops, the agent inspects the host and shows you what it found. It also carries out the resumes that you request.",
    label: "Start this after the job's first run, and keep it running",
  },
  webhook: {
    title: "The webhook",
    lead: "Its receiver uses this secret to verify each resume request, as the Standard Webhooks specification describes.",
  },
  runner: {
    title: "Or run it stage by stage",
    lead: "The runner runs and reports each stage, and can resume from any of them. Put your own commands after “run:”. They are never sent to the server.",
    run: "Use this in cron, in place of the job's command",
  },
  curl: {
    title: "Or send records with curl",
    lead: "This script reports the start and the end of your command, using the job token. Add lastStage to a report to say how far the job got.",
    script: "Shell script",
  },
  ping: {
    offer: "If you cannot install anything on the host, <link>use a ping address and one curl line</link> instead.",
    line: "Use this in place of the job's command",
    limits: "A ping needs no runner and no token. It only reports the result, so it does not block a second start.",
  },
} as const;
