# It appends, as an INSERT does, so that a second run shows as doubled rows.
set -eu
day="${EXAMPLE_DATA:-data}/warehouse/$RESUMEGATE_PERIOD"
mkdir -p "$day"
cat "$RESUMEGATE_WORK_DIR/$1.csv" >> "$day/$1.csv"
