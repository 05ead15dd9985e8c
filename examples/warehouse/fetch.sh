# Stands in for a query of one of the shop's tables. While the file TABLE.expired exists, its password is refused.
set -eu
if [ -e "${EXAMPLE_DATA:-data}/$1.expired" ]; then
  echo "{\"reason\": \"The shop's database refused the password for $1.\"}" >> "$RESUMEGATE_REPORT_FILE"
  exit 1
fi

case $1 in
  orders) printf '%s\n' aoki,1200 baba,800 chiba,4500 ;;
  customers) printf '%s\n' aoki,east baba,west chiba,east ;;
  usage) printf '%s\n' aoki,14 baba,3 chiba,27 ;;
esac > "$RESUMEGATE_WORK_DIR/$1.csv"
