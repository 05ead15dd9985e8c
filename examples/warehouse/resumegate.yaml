jobs:
  orders-extract:
    description: Copies yesterday's orders out of the shop's database.
    schedule: &nightly { cron: "0 2 * * *", timeZone: Asia/Tokyo }
    period: &yesterday { unit: day, offset: -1 }
    resume: &agent { via: agent }
    stages:
      - { name: fetch, kind: input, run: sh fetch.sh orders }
      - { name: save, kind: save, run: sh save.sh orders }
  customers-extract:
    description: Copies the list of customers out of the shop's database.
    schedule: *nightly
    period: *yesterday
    resume: *agent
    stages:
      - { name: fetch, kind: input, run: sh fetch.sh customers }
      - { name: save, kind: save, run: sh save.sh customers }
  warehouse-load:
    description: Joins the orders with their customers, and loads them into the warehouse.
    needs: [orders-extract, customers-extract]
    schedule: *nightly
    period: *yesterday
    resume: *agent
    stages:
      - { name: load, kind: save, run: sh load.sh }
  revenue-report:
    description: Totals yesterday's revenue by customer.
    needs: [warehouse-load]
    schedule: *nightly
    period: *yesterday
    resume: *agent
    stages:
      - { name: report, kind: save, run: sh report.sh revenue 1 }
  region-report:
    description: Totals yesterday's revenue by region.
    needs: [warehouse-load]
    schedule: *nightly
    period: *yesterday
    resume: *agent
    stages:
      - { name: report, kind: save, run: sh report.sh region 3 }
  usage-export:
    description: Copies yesterday's usage out of the shop's database. It needs no other job.
    schedule: *nightly
    period: *yesterday
    resume: *agent
    stages:
      - { name: fetch, kind: input, run: sh fetch.sh usage }
      - { name: save, kind: save, run: sh save.sh usage }
