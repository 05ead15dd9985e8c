export const restore = {
  locked: "Locked",
  access: {
    title: "People and tokens are locked after a restore",
    effect: "Until an admin has reviewed them, people cannot sign in and hosts cannot report their runs.",
    open: "Review them",
    signIn:
      "An admin has to review them first. To sign in, that admin runs <code>resumegate invite EMAIL</code> on the server's host.",
  },
  review: {
    steps:
      "The lists below are from the backup. Remove anyone who has left since then, revoke any token that was revoked since then, and check the roles. Then unlock the rest.",
    open: "Finish the review",
    question:
      "Unlock {people, plural, one {# person} other {# people}} and {tokens, plural, one {# token} other {# tokens}}?",
    description:
      "They get back the roles and passwords that they had in the backup. If a password was changed since, give that person a new link.",
    submit: "Unlock",
  },
  notepads: {
    title: "{count, plural, one {# job is} other {# jobs are}} on hold after a restore",
    effect: "A job will not start until a responder has checked the values in its notepad.",
  },
  confirm: {
    title: "These values come from a backup",
    steps:
      "The job may have done more work since then. Compare the values with the destination, and fix any that are out of date before you mark them as checked.",
    open: "Mark the values as checked",
    question: "Mark the notepad of {job} as checked?",
    description: "The job will start again and rely on these values. If one is out of date, the job may repeat work.",
  },
} as const;
