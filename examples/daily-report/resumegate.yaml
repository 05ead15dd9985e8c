jobs:
  daily-report:
    description: Totals yesterday's sales, saves a dated file and tells its owner in the chat.
    schedule: { cron: "0 9 * * *", timeZone: Asia/Tokyo }
    period: { unit: day, offset: -1 }
    silenceSeconds: 120
    resume: { via: agent }
    inputFile: ${EXAMPLE_DATA:-data}/input/$RESUMEGATE_JOB/sales-$RESUMEGATE_PERIOD.csv
    stages:
      - { name: fetch, kind: input, run: node stages/fetch.mjs, timeoutSeconds: 60 }
      - { name: aggregate, kind: compute, run: node stages/aggregate.mjs, timeoutSeconds: 60 }
      - name: save
        kind: save
        run: node stages/save.mjs
        check: node checks/saved.mjs
        timeoutSeconds: 60
      - name: notify
        kind: external
        run: node stages/notify.mjs
        check: node checks/sent.mjs
        timeoutSeconds: 120
    drill:
      env: { EXAMPLE_DATA: $RESUMEGATE_DRILL_DIR }
      serve: node start-chat.mjs
      setUp: node make-input.mjs "$RESUMEGATE_PERIOD" "$RESUMEGATE_JOB"
      removeInput: rm -r "$RESUMEGATE_DRILL_DIR/input"
      destinations:
        save:
          count: node drill/count.mjs files
          # A file in the folder's place stops root too, as chmod would not.
          break: cd "$RESUMEGATE_DRILL_DIR" && mv reports reports.away && touch reports
          repair: cd "$RESUMEGATE_DRILL_DIR" && rm reports && mv reports.away reports
        notify:
          count: node drill/count.mjs messages
          break: node drill/refuse-next-message.mjs
