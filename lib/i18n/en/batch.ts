export const batch = {
  summary: "Items",
  ofStage: "Stage “{stage}”",
  progress: "{done, number} of {total, number} {verb, select, sent {sent so far} other {done so far}}",
  progressSoFar: "{done, number} {verb, select, sent {sent so far} other {done so far}}",
  totalUnknown: "This job reports each item when it gets to it, so there may be more that it has not reached.",
  seeAll: "{count, plural, one {See the item} other {See all # items}}",
  idsForResponders: "Only responders see the IDs.",
  state: {
    sent: "Sent",
    done: "Done",
    in_doubt: "In doubt",
    under_way: "Under way",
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
  noMatch: "No item matches.",
  readFailed: "The items could not be read",
  andMore: "and {count, number} more",
  contradicted:
    "{count, plural, one {The answer for # item} other {The answers for # items}} of “{stage}” and the job's own check say the opposite of each other.",
  list: {
    title: "All items",
    titleOf: "All items of “{stage}”",
    export: "Export CSV",
    exportMatches: "Export these as CSV",
    howToLeaveOut: "To leave out items that are not done, or to put them back, select them or show one state.",
  },
  refused: {
    triedAgain:
      "A resume tries the {count, plural, one {refused item} other {# refused items}} again. Leave out what will never be accepted.",
    leaveOut: "Leave out {count, number} refused…",
  },
  doubts: {
    list: "The items in doubt",
    unanswered: "Not answered ({count, number})",
    selection: "Answer for the selected items",
    selected:
      "{count, plural, =0 {Select items to answer for several at once.} one {Answer for the selected item:} other {Answer for the # selected items:}}",
    forViewers:
      "{count, plural, =0 {No item is in doubt any more.} one {# item is in doubt.} other {# items are in doubt.}} Only responders see the IDs.",
    filter: {
      all: "Answered or not",
      in_doubt: "Still in doubt",
      with_finding: "With a finding",
    },
  },
  widerDoubt: {
    newIds: {
      title: "These IDs are new, but may have been sent already",
      body: "The last run held them back. They may be earlier IDs in another spelling, or items of a run whose records were lost. Answer No only for those that have really received nothing.",
    },
    reserved: {
      title: "The run never said which of these it began",
      body: "It had reserved them when it went silent, and works in this order. If one of the last five arrived, it may have gone further, and you will be asked about the rest of the list too.",
    },
    rest: {
      title: "The rest of the list is in doubt too",
      body: "The run may have gone on while it could not reach the server, and its own account has not arrived. So no item is known to be untried.",
    },
    restored: {
      title: "The rest of the list is in doubt too",
      body: "A backup was restored, and items may have been worked on after it was taken. So no item is known to be untried.",
    },
    flush:
      "If the host still has its state folder, run <code>resumegate flush</code> there first. That narrows the doubt to the items that were in flight.",
  },
  answerAll: {
    open: "Answer for all {count, number}…",
    change: "Change many answers…",
    title: "Give many items one answer",
    description: "It covers the whole group, on every page. Until a resume starts, you can change it here.",
    which: "Items",
    group: {
      in_doubt: "All that are in doubt ({count, number})",
      done: "All that were answered Yes ({count, number})",
      not_tried: "All that were answered No ({count, number})",
    },
    label: "Did they arrive?",
    answer: {
      yes: "Yes, all of them. Do not do them again.",
      no: "No, none of them. Try them again.",
      cannot_tell: "Can't tell",
    },
    submit: "Answer for {count, plural, one {# item} other {# items}}",
  },
  findings: {
    open: "Accept {count, plural, one {# finding} other {# findings}}…",
    title: "Answer as the check found",
    description:
      "The job's own check has looked for these at the destination. If you trust it, its findings become your answers.",
    yes: "Found, so Yes ({count, number})",
    no: "Not there, so No ({count, number})",
    note: "As the job's check found.",
    submit: "Answer for {count, plural, one {# item} other {# items}}",
  },
  paste: {
    open: "Paste the IDs that arrived…",
    title: "Paste the IDs that arrived",
    description: "Copy them from the destination's history. Each one that is in doubt is answered Yes.",
    label: "IDs that arrived",
    hint: "One ID a line, a list with commas, or cells from a spreadsheet. IDs that are not in doubt do no harm.",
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
      body: "An ID has to match exactly, capitals included. If one is only spelled differently, its item is still in doubt, and No would do it a second time.",
    },
    unchanged: {
      title: "{count, plural, one {# ID was} other {# IDs were}} not in doubt",
      body: "They stay as they are. If one of them is listed as not tried although it arrived, leave it out.",
    },
    rest: "{count, plural, one {# item is} other {# items are}} still in doubt. If you pasted everything that arrived, the answer for the rest is No, and a resume tries them again.",
    noRest: "No item is in doubt any more.",
    noForRest: "Answer No for the other {count, number}",
    back: "Change the text",
    leave: "Close",
  },
  leave_out: {
    selected: "Leave out {count, number} selected…",
    all: "Leave out all {count, number}…",
    title: "Leave out {count, plural, one {# item} other {# items}}",
    description:
      "No resume tries an item that is left out, and the period can be finished without it. The history records this. While the period is stopped, you can put it back under All items.",
    note: "Reason",
  },
  put_back: {
    selected: "Put back {count, number} selected…",
    all: "Put back all {count, number}…",
    title: "Put back {count, plural, one {# item} other {# items}}",
    description: "Each returns to the state that it had. One that was in doubt has to be answered again.",
    note: "Note (optional)",
  },
  offer: {
    andContinue:
      "You can also leave out the {count, plural, one {item} other {# items}} that you cannot tell about, and continue with the other {rest, number}.",
    only: "You can also leave out the {count, plural, one {open item} other {# open items}} of “{stage}”, and go on without {count, plural, one {it} other {them}}.",
    answerFirst:
      "Once the other items of “{stage}” are answered, you can leave out the {count, plural, one {item} other {# items}} that you cannot tell about, and continue with the rest.",
    open: "Leave out {count, number}…",
  },
  resume: {
    toTry: "{count, number} {verb, select, sent {will be sent} other {will be done}}",
    toTryUnknown: "{verb, select, sent {The rest will be sent} other {The rest will be done}}",
    newIds: "New IDs in the list {verb, select, sent {are sent too} other {are done too}}.",
    whatever: "Their number is not known in advance.",
    skipped: "{count, number} will be skipped",
    already: "{verb, select, sent {Sent before, and not again.} other {Done before, and not again.}}",
    repeats:
      "This stage is repeated in full, so all items {verb, select, sent {are sent again} other {are done again}}, including the {count, number} that arrived.",
    rest: "The items above, once each, and anything that the command sends outside its list.",
    confirm: "Confirm: continue with {count, number}",
  },
  close: {
    title: "{count, plural, one {# item is} other {# items are}} not done",
    by_hand:
      "Closing leaves out what is not done, and the history records that under your name. No resume will try it.",
    skipped: "What is not done stays that way.",
    submit: "Leave out {count, number} and close",
  },
} as const;
