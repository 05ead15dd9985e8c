jobs:
  daily-report:
    description: Totals yesterday's sales, saves a dated file and tells its owner in the chat.
    schedule: { cron: "0 9 * * *", timeZone: Asia/Tokyo }
    period: { unit: day, offset: -1 }
    silenceSeconds: 120
    resume: { via: agent }
    stages:
      - { name: fetch, kind: input, run: node stages/fetch.mjs, timeoutSeconds: 60 }
      - { name: aggregate, kind: compute, run: node stages/aggregate.mjs, timeoutSeconds: 60 }
      - { name: save, kind: save, run: node stages/save.mjs, timeoutSeconds: 60 }
      - { name: notify, kind: external, run: node stages/notify.mjs, timeoutSeconds: 120 }
