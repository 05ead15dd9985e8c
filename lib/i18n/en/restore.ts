export const restore = {
  locked: "Locked",
  access: {
    title: "People and tokens are locked after a restore",
    effect: "Until an admin has reviewed them, people cannot sign in and hosts cannot report their runs.",
    open: "Review them",
    signIn:
      "An admin has to review them first. To get in, that admin runs <code>resumegate invite EMAIL</code> on the server's host.",
  },
  review: {
    steps:
      "The lists below are as they were in the backup. Remove anyone who has left since, revoke any token that had been revoked, and check the roles. Then unlock the rest.",
    open: "Finish the review",
    question:
      "Unlock {people, plural, one {# person} other {# people}} and {tokens, plural, one {# token} other {# tokens}}?",
    description:
      "They get back the roles and passwords that they had in the backup. If a password was changed since, give that person a new link.",
    submit: "Unlock",
  },
  notepads: {
    title: "{count, plural, one {# job is} other {# jobs are}} on hold after a restore",
    effect: "A job does not start until a responder has confirmed the values in its notepad.",
  },
  confirm: {
    title: "These values come from a backup",
    steps:
      "The job may have done more since. Compare them with the destination, and correct any that are behind before you confirm them.",
    open: "Confirm the values",
    question: "Confirm the notepad of {job}?",
    description: "The job starts again and trusts these values. If one is behind, the job may repeat work.",
  },
} as const;
