jobs:
  invoices:
    description: Mails last month's invoice to each of 500 customers, and does nothing else.
    schedule: { cron: "0 6 1 * *", timeZone: Asia/Tokyo }
    period: { unit: month, offset: -1 }
    resume: { via: agent }
    stages:
      - { name: send, kind: external, run: node send-invoices.mjs, timeoutSeconds: 600 }
