#!/bin/bash
# Every job's command: work.sh SHAPE [ARGUMENT]. It writes to a service of the test, which can hold it at each moment.
exec 3<>"/dev/tcp/127.0.0.1/$(<destination-port)" || exit 1

case $1 in
  variable) work=$DAY ;;
  today) work=$(<"today-$RESUMEGATE_JOB") ;;
  staged) work=$RESUMEGATE_PERIOD ;;
  *) work=$2 ;;
esac
[ "$DATABASE" = shop ] || work="$work of the default database"

reach() {
  printf '%s\t' $$ "$RESUMEGATE_JOB" "$RESUMEGATE_ORDER_ID" "$1" "$2" "$work" >&3
  echo >&3
  read -r word <&3
  [ "$word" = go ] || { echo "The destination said no at: $1, $2" >&2; exit 1; }
}

stage() {
  # A later stage works on what the first has left, so a resume needs the right work folder.
  case $1 in
    fetch) echo "$work" > "$RESUMEGATE_WORK_DIR/rows" ;;
    save) work=$(<"$RESUMEGATE_WORK_DIR/rows") || exit 1 ;;
  esac
  reach "$1" before
  [ "$1" = fetch ] && return
  reach "$1" half_written
  reach "$1" written
  if [ "$1" = notify ]; then echo '{"effect": {"state": "confirmed"}}' >> "$RESUMEGATE_REPORT_FILE"; fi
}

case $1 in
  staged) stage "$RESUMEGATE_STAGE" ;;
  marked) for name in fetch save notify; do if ./resumegate stage $name; then stage $name; fi; done ;;
  *) stage run ;;
esac
