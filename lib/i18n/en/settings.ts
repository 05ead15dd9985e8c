export const settings = {
  title: "Settings",
  lead: "Who can sign in, and which programs can call the API.",
  tab: { people: "People and tokens", channels: "Channels", sources: "Sources", calendars: "Calendars" },
  people: {
    title: "People",
    role: "Role",
    you: "You",
    invited: "Not joined yet",
    can: {
      viewer: "Reads jobs and their stops.",
      responder: "Also answers, resumes, closes, hands off and edits jobs.",
      lead: "Also approves, raises caps and allows repeats.",
      admin: "Also manages people, tokens and channels.",
    },
    invite: {
      title: "Invite a person",
      description: "You get a link to pass on. No e-mail is sent.",
      submit: "Make the link",
    },
    changeRole: {
      open: "Change role",
      title: "Change the role of {name}",
      description: "It applies at once, to their tokens too.",
    },
    newLink: {
      open: "New link",
      title: "A new link for {name}",
      description: "With it they choose a new password. Use it for a lost invitation or a forgotten password.",
    },
    remove: {
      open: "Remove",
      title: "Remove {name}",
      description: "They can no longer sign in, and their tokens stop working. What they did stays in the history.",
    },
  },
  tokens: {
    title: "API tokens",
    none: "No tokens yet. A job's host needs one to report its runs.",
    name: "Token name",
    person: "Acts as",
    jobs: "Jobs",
    jobsHint: "One name on each line. Blank for every job.",
    allJobs: "Every job",
    kind: {
      label: "Kind",
      job: "Job",
      user: "Person",
      wall: "Wall",
    },
    can: {
      job: "Reports runs and takes orders. It can never answer, resume or close.",
      user: "Does all that the person can, in their name.",
      wall: "For a shared display. It can change nothing.",
    },
    create: {
      title: "Make a token",
      description: "It is shown once, right after it is made.",
      submit: "Make the token",
    },
    revoke: {
      open: "Revoke",
      title: "Revoke {name}",
      description: "Whatever uses it is refused from now on. This cannot be undone.",
    },
  },
  secret: {
    done: "I have copied it",
    link: {
      title: "The link for {name}",
      description: "Pass it on privately. It works once, expires, and is not shown again.",
      label: "Link",
    },
    webhook: {
      title: "The signing secret for {name}",
      description: "Give it to the webhook's receiver now. It is not shown again.",
      label: "Secret",
    },
    token: {
      title: "The token {name}",
      description: "Copy it now. It is not shown again.",
      label: "Token",
    },
  },
} as const;
