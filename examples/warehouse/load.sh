# Gives each order its customer's region. It fails if either extract is missing.
set -eu
cd "${EXAMPLE_DATA:-data}/warehouse/$RESUMEGATE_PERIOD"
join -t , orders.csv customers.csv >> sales.csv
