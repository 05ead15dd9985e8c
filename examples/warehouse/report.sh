# Writes the report NAME, which totals the sales by their column COLUMN.
set -eu
cd "${EXAMPLE_DATA:-data}/warehouse/$RESUMEGATE_PERIOD"
awk -F , -v by="$2" '{ yen[$by] += $2 } END { for (key in yen) print key "," yen[key] }' sales.csv >> "$1.csv"
