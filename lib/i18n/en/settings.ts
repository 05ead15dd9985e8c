export const settings = {
  title: "Settings",
  lead: "Choose who can sign in, and which programs can call the API.",
  tab: { people: "People and tokens", channels: "Channels", sources: "Sources", calendars: "Calendars" },
  people: {
    title: "People",
    role: "Role",
    you: "You",
    invited: "Not joined yet",
    can: {
      viewer: "Can see jobs and their stops.",
      responder: "Can also answer checklists, resume, close and hand off stops, and edit jobs.",
      lead: "Can also approve resumes, raise limits and allow a finished stage to run again.",
      admin: "Can also manage people, tokens and alert channels.",
    },
    invite: {
      title: "Invite a person",
      description: "You get a link to send to them yourself. Resumegate does not e-mail it.",
      submit: "Make the link",
    },
    correct: {
      open: "Edit",
      title: "Edit {name}",
      description: "Correct their name or e-mail address. The history keeps the name that they had at the time.",
      submit: "Save",
      invited: "If you change the address, their invitation link stops working. Make a new link afterwards.",
      joined:
        "If you change the address, they sign in with the new one and the same password. Any unused link stops working.",
      linked:
        "If you change the address, they are signed out, and single sign-on accepts only an account with the new one. Any unused link stops working.",
    },
    changeRole: {
      open: "Change role",
      title: "Change the role of {name}",
      description: "The new role applies at once, and to their API tokens too.",
    },
    newLink: {
      open: "New link",
      title: "A new link for {name}",
      description:
        "The link lets them choose a new password. Use it if they lost their invitation or forgot their password.",
    },
    remove: {
      open: "Remove",
      title: "Remove {name}",
      description: "They can no longer sign in, and their tokens stop working. What they did stays in the history.",
    },
  },
  tokens: {
    title: "API tokens",
    none: "There are no tokens yet. A job's host needs one to report its runs.",
    name: "Token name",
    person: "Acts as",
    jobs: "Jobs",
    jobsHint: "Write one job name on each line, or leave this blank to allow every job.",
    allJobs: "Every job",
    kind: {
      label: "Kind",
      job: "Job",
      user: "Person",
      wall: "Wall",
      assistant: "AI assistant",
    },
    can: {
      job: "It can report runs and carry out resume requests. It cannot answer a checklist, ask for a resume or close a stop.",
      user: "It can do everything that the person can, in their name.",
      wall: "It shows the wall on a shared display, and cannot change anything.",
      assistant:
        "It can read stops as a viewer can, ask for a host inspection and attach findings. It cannot answer a checklist, ask for a resume or close a stop.",
    },
    create: {
      title: "Make a token",
      description: "The token is shown only once, right after you make it.",
      submit: "Make the token",
    },
    revoke: {
      open: "Revoke",
      title: "Revoke {name}",
      description: "Anything that uses this token stops working at once. This cannot be undone.",
    },
  },
  secret: {
    done: "I have copied it",
    link: {
      title: "The link for {name}",
      description: "Send it to them privately. It works once, expires in seven days, and is not shown again.",
      label: "Link",
    },
    webhook: {
      title: "The signing secret for {name}",
      description: "Give it to the webhook's receiver now. It is not shown again.",
      label: "Secret",
    },
    token: {
      title: "Copy the new token “{name}”",
      description: "Copy it now. It is not shown again.",
      label: "Token",
    },
  },
} as const;
