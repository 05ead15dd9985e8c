export const notepad = {
  key: "Key",
  value: "Value",
  keys: "Keys",
  forResponders: "You need the Responder role or higher to see this.",
  empty: "Empty",
  search: "Keys that start with",
  noKeys:
    "The notepad is empty. A job uses it to remember how far it has got between runs, such as the last item that it finished.",
  noMatch: "No key starts with that.",
  history: "History",
  historyOf: "History of {key}",
  allKeys: "Show all keys",
  noChanges: "Nothing has been written yet.",
  deleted: "Deleted",
  add: {
    open: "Add a key…",
    title: "Add a key",
    description: "The next run will read it. If it marks work as done, the job will not do that work.",
  },
  edit: {
    open: "Change {key}",
    title: "Change the value",
    description:
      "Look at the destination before you change “{key}”. If the value is ahead of the real work, the job will skip work. If it is behind, the job will repeat work.",
  },
  delete: {
    open: "Delete {key}",
    title: "Delete the key",
    description: "The job may do this work again. The old value stays in the history.",
  },
  catchUp: {
    title: "Does the notepad need updating?",
    lead: "If it does not show this work as done, the next run may do it again. You can update it as you close.",
    add: "Update a key",
    value: "New value",
    remove: "Leave this key as it is",
  },
  review: {
    title: "Does this job need a notepad?",
    lead: "Tick only what you know is true.",
    confirmFirst: "Confirm the job first, and then answer these.",
    save: "Save the answers",
    question: {
      read_only: "It only reads.",
      same_result: "Running it again on the same input does not add a second result.",
      content_keyed: "Its output's keys are derived from the content.",
      idempotency_key: "The service that it calls accepts an idempotency key.",
      queryable: "You can look up what has already been processed.",
    },
    unanswered: {
      title: "Not answered yet",
      body: "The job can do without a notepad only if all five are true.",
    },
    needed: {
      title: "It needs a notepad",
      body: "Not all five are true, so a second run could repeat or skip work.",
    },
    notNeeded: {
      title: "It does not need a notepad",
      body: "All five are true. Answer again when the job changes.",
    },
  },
} as const;
