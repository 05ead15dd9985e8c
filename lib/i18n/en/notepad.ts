export const notepad = {
  key: "Key",
  value: "Value",
  keys: "Keys",
  forResponders: "Only a responder or above can see it.",
  empty: "Empty",
  search: "Keys that start with",
  noKeys: "The notepad is empty. A job keeps its place here between runs, such as the last item that it finished.",
  noMatch: "No key starts with that.",
  history: "History",
  historyOf: "History of {key}",
  allKeys: "Show all keys",
  noChanges: "Nothing has been written yet.",
  deleted: "Deleted",
  add: {
    open: "Add a key…",
    title: "Add a key",
    description: "The next run reads it. If it marks work as done, that work is not done again.",
  },
  edit: {
    open: "Change {key}",
    title: "Change the value",
    description:
      "Look at the destination before you change “{key}”: a value that is ahead makes the job skip work, and one that is behind makes it repeat work.",
  },
  delete: {
    open: "Delete {key}",
    title: "Delete the key",
    description: "The job may do this work again. The old value stays in the history.",
  },
  catchUp: {
    title: "Is the notepad behind?",
    lead: "If it does not show this work as done, the next run may do it again. Bring it up to date as you close.",
    add: "Update a key",
    value: "New value",
    remove: "Leave this key as it is",
  },
  review: {
    title: "Does it need a notepad?",
    lead: "Tick only what you know to hold.",
    confirmFirst: "Confirm the job first, and then answer these.",
    save: "Save the answers",
    question: {
      read_only: "It only reads.",
      same_result: "The same input adds no second result.",
      content_keyed: "Its output is keyed by content.",
      idempotency_key: "The service takes an idempotency key.",
      queryable: "What was processed can be queried.",
    },
    unanswered: {
      title: "Not answered yet",
      body: "It can do without one only if all five hold.",
    },
    needed: {
      title: "It needs a notepad",
      body: "Not all five hold, so a second run could repeat or skip work.",
    },
    notNeeded: {
      title: "It needs no notepad",
      body: "All five hold. Answer again when the job changes.",
    },
  },
} as const;
