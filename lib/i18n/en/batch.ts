export const batch = {
  summary: "Items",
  ofStage: "Stage “{stage}”",
  progress: "{done, number} of {total, number} {verb, select, sent {sent so far} other {done so far}}",
  progressSoFar: "{done, number} {verb, select, sent {sent so far} other {done so far}}",
  totalUnknown: "This job reports each item only when it reaches it, so there may be more items than are shown.",
  seeAll: "{count, plural, one {See the item} other {See all # items}}",
  idsForResponders: "You need the Responder role or higher to see the IDs.",
  state: {
    sent: "Sent",
    done: "Done",
    in_doubt: "In doubt",
    under_way: "In progress",
    refused: "Refused",
    not_tried: "Not tried",
    vanished: "No longer listed",
    left_out: "Left out",
  },
  all: "All",
  choice: "{name} ({count, number})",
  search: "Search the IDs",
  show: "Show",
  page: "Page {number, number}",
  selectShown: "{count, plural, one {Select this one} other {Select these #}}",
  noMatch: "No items match.",
  readFailed: "The items could not be loaded",
  andMore: "and {count, number} more",
  contradicted:
    "{count, plural, one {The answer for # item of “{stage}” contradicts} other {The answers for # items of “{stage}” contradict}} what the inspection command found.",
  list: {
    title: "All items",
    titleOf: "All items of “{stage}”",
    export: "Export CSV",
    exportMatches: "Export these as CSV",
    howToLeaveOut: "To leave out items that are not done, or to put them back, select them or filter by one state.",
  },
  refused: {
    triedAgain:
      "A resume will retry the {count, plural, one {refused item} other {# refused items}}. Leave out any that the destination will never take.",
    leaveOut: "Leave out {count, number} refused…",
  },
  doubts: {
    list: "The items in doubt",
    unanswered: "Not answered ({count, number})",
    selection: "Answer for the selected items",
    selected:
      "{count, plural, =0 {Select items to answer for several at once.} one {Answer for the selected item:} other {Answer for the # selected items:}}",
    forViewers:
      "{count, plural, =0 {No items are in doubt any more.} one {# item is in doubt.} other {# items are in doubt.}} You need the Responder role or higher to see the IDs.",
    filter: {
      all: "Answered or not",
      in_doubt: "Still in doubt",
      with_finding: "With an inspection result",
    },
  },
  widerDoubt: {
    newIds: {
      title: "These IDs are new, but may have been sent already",
      body: "The last run did not process them. They may be earlier IDs with a different spelling, or items of a run whose records were lost. Answer No only for those that really have received nothing.",
    },
    reserved: {
      title: "The run did not report which of these it had started",
      body: "The run had reserved these items when it went silent, and processes them in the order shown. If one of the last five arrived, it may have gone further, so you will be asked about the rest of the list too.",
    },
    rest: {
      title: "The rest of the list is in doubt too",
      body: "The run may have continued while it could not reach the server, and its report has not arrived. Any item in the list may therefore have been tried.",
    },
    restored: {
      title: "The rest of the list is in doubt too",
      body: "A backup was restored, and items may have been processed after it was taken. Any item in the list may therefore have been tried.",
    },
    flush:
      "If the host still has its state folder, run <code>resumegate flush</code> there first. Only the items that were in progress will then stay in doubt.",
  },
  answerAll: {
    open: "Answer for all {count, number}…",
    change: "Change many answers…",
    title: "Answer for many items at once",
    description: "The answer applies to the whole group, on every page. You can change it here until a resume starts.",
    which: "Items",
    group: {
      in_doubt: "All that are in doubt ({count, number})",
      done: "All that were answered Yes ({count, number})",
      not_tried: "All that were answered No ({count, number})",
    },
    label: "Did they arrive?",
    answer: {
      yes: "Yes, all of them. Do not do them again.",
      no: "No, none of them. Retry them.",
      cannot_tell: "Can't tell",
    },
    submit: "Answer for {count, plural, one {# item} other {# items}}",
  },
  findings: {
    open: "Use {count, plural, one {# inspection result} other {# inspection results}}…",
    title: "Use the inspection results as answers",
    description:
      "The job's inspection command has looked for these items at the destination. If you trust it, its results are saved as your answers.",
    yes: "Found, so Yes ({count, number})",
    no: "Not there, so No ({count, number})",
    note: "As found by the job's inspection command.",
    submit: "Answer for {count, plural, one {# item} other {# items}}",
  },
  paste: {
    open: "Paste the IDs that arrived…",
    title: "Paste the IDs that arrived",
    description: "Copy them from the destination's history. Each one that is in doubt is answered Yes.",
    label: "IDs that arrived",
    hint: "Use one ID per line, a comma-separated list, or cells from a spreadsheet. IDs that are not in doubt are ignored.",
    readAs: "Read it as",
    ambiguous: "This text can be read in more than one way. Choose where the IDs are.",
    choose: "Choose…",
    reading: "{how}: {count, plural, one {# ID} other {# IDs}}, starting with {first}",
    lines: "Whole lines",
    values: "Every value",
    column: "Column {number, number}",
    overrule: "Replace other people's answers with mine",
    submit: "{count, plural, =0 {Answer Yes} one {Answer Yes for # ID} other {Answer Yes for # IDs}}",
    soFar: "{count, number} answered so far.",
    answered: "{count, plural, =0 {No item was} one {# item was} other {# items were}} answered Yes.",
    unknown: {
      title: "{count, plural, one {# ID is} other {# IDs are}} not in this list",
      body: "An ID has to match exactly, including upper and lower case. If one is only spelled differently, its item is still in doubt, and answering No would process it a second time.",
    },
    unchanged: {
      title: "{count, plural, one {# ID was} other {# IDs were}} not in doubt",
      body: "They were not changed. If one of them is listed as not tried although it arrived, leave it out.",
    },
    rest: "{count, plural, one {# item is} other {# items are}} still in doubt. If you pasted everything that arrived, answer No for the rest, and a resume will retry them.",
    noRest: "No items are in doubt any more.",
    noForRest: "Answer No for the other {count, number}",
    back: "Change the text",
    leave: "Close",
  },
  leave_out: {
    selected: "Leave out {count, number} selected…",
    all: "Leave out all {count, number}…",
    title: "Leave out {count, plural, one {# item} other {# items}}",
    description:
      "A resume skips items that are left out, and the period can finish without them. This is recorded in the history. While the period is stopped, you can put them back under All items.",
    note: "Reason",
  },
  put_back: {
    selected: "Put back {count, number} selected…",
    all: "Put back all {count, number}…",
    title: "Put back {count, plural, one {# item} other {# items}}",
    description: "Each item returns to its earlier state. Any that was in doubt has to be answered again.",
    note: "Note (optional)",
  },
  offer: {
    andContinue:
      "You can also leave out the {count, plural, one {item} other {# items}} that you cannot tell about, and continue with the other {rest, number}.",
    only: "You can also leave out the {count, plural, one {unfinished item} other {# unfinished items}} of “{stage}”, and continue without {count, plural, one {it} other {them}}.",
    answerFirst:
      "Once the other items of “{stage}” are answered, you can leave out the {count, plural, one {item} other {# items}} that you cannot tell about, and continue with the rest.",
    open: "Leave out {count, number}…",
  },
  resume: {
    toTry: "{count, number} {verb, select, sent {will be sent} other {will be done}}",
    toTryUnknown: "{verb, select, sent {The rest will be sent} other {The rest will be done}}",
    newIds: "New IDs in the list {verb, select, sent {are sent too} other {are done too}}.",
    whatever: "It is not known in advance how many there are.",
    skipped: "{count, number} will be skipped",
    already: "{verb, select, sent {They were already sent.} other {They are already done.}}",
    repeats:
      "This stage is repeated in full, so all items {verb, select, sent {are sent again} other {are done again}}, including the {count, number} that arrived.",
    rest: "The items above, once each, and anything that the command sends outside its list.",
    confirm: "Request resume for {count, plural, one {# item} other {# items}}",
  },
  close: {
    title: "{count, plural, one {# item is} other {# items are}} not done",
    by_hand:
      "Closing leaves out the items that are not done, and the history records that under your name. No resume will process them.",
    skipped: "The items that are not done will stay that way.",
    submit: "Leave out {count, number} and close",
  },
} as const;
