#!/bin/sh
# Works through the file `list` in the way that its argument names. The last two ways have no Resumegate.
. "$JOB_FOLDER/reach.sh"

send_from() {
  position=0
  while read -r id; do
    position=$((position + 1))
    [ "$position" -le "$1" ] && continue
    "$JOB_FOLDER/send.sh" "$id" || return
    echo "$position" >> cursor
  done < list
}

: > started
reach "before the list"
case $1 in
  each) "$NODE" "$BIN" each -- "$JOB_FOLDER/send.sh" {} < list ;;
  "each --jobs 4") "$NODE" "$BIN" each --jobs 4 -- "$JOB_FOLDER/send.sh" {} < list ;;
  Node) "$NODE" "$JOB_FOLDER/loop.mjs" ;;
  Python) python3 -B "$JOB_FOLDER/loop.py" ;;
  "run it again") send_from 0 ;;
  "saved cursor") send_from "$(tail -n 1 cursor)" ;;
esac || exit 1
reach "after the list"
echo '{"effect": {"state": "confirmed"}}' >> "${RESUMEGATE_REPORT_FILE:-/dev/null}"
: > finished
