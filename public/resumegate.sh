#!/bin/sh
# Runs one command once for each period, on a host that has only a POSIX shell and curl.
#
#   resumegate.sh run JOB CRON TIME_ZONE COMMAND [ARGUMENT...]   at the job's scheduled times
#   resumegate.sh resume JOB COMMAND [ARGUMENT...]               every minute
#
# It exits with the command's code, or with 75 if it ran nothing and says why.
# Its variables begin with _, so that none of them replaces one that the command is meant to get.

say() { printf 'resumegate: %s\n' "$*" >&2; }
refuse() { say "Nothing was run. $*"; exit 75; }
quoted() { printf '"%s"' "$(printf %s "$1" | LC_ALL=C sed 's/[\\"]/\\&/g')"; }
field() { printf '%s\n' "$_answer" | LC_ALL=C sed -n "s/^$1=//p"; }
random() { od -An -N12 -tx1 /dev/urandom | tr -d ' \n'; }
cause() { field detail | grep . || echo "The reply, with status $(field http), is not Resumegate's."; }

# METHOD PATH JSON. Each of our calls is safe to repeat, so it tries again while the server is away.
call() {
  _until=$(($(date +%s) + ${RESUMEGATE_RETRY_SECONDS:-60}))
  while :; do
    _answer=$(curl -q -sS -K - --max-time 40 -X "$1" --data-binary "$3" -w '\nhttp=%{http_code}' \
      -H 'Content-Type: application/json' -H 'Accept: text/plain' "${RESUMEGATE_URL%/}/api/v1/$2" 2>&1 <<END
header = "Authorization: Bearer $RESUMEGATE_TOKEN"
END
    ) || _answer="detail=The server is out of reach: $(printf '%s\n' "$_answer" | grep 'curl:')"
    case $(field http) in 2??) return 0 ;; '' | 408 | 429 | 5??) ;; *) return 1 ;; esac
    [ "$(date +%s)" -lt "$_until" ] || return 1
    sleep 1
  done
}

report() { call POST records "{$_run, \"period\": $(quoted "$_period"), $1}" && [ "$(field accepted)" ]; }

# Runs the command, for a run that the server has just allowed.
conduct() {
  _beat=$((_silence >= 240 ? 60 : _silence >= 4 ? _silence / 4 : 1)) _signal=
  trap '_signal=1; kill "$_child" 2>/dev/null' HUP INT TERM
  { (
    unset RESUMEGATE_TOKEN
    export RESUMEGATE_JOB="$_job" RESUMEGATE_PERIOD="$_period" RESUMEGATE_RUN_ID="$_id"
    exec "$@" <&9 9<&-
  ) & } 9<&0
  _child=$!
  # It follows the command and not this script, so that a command which outlives a kill still counts as running.
  while sleep "$_beat" && kill -0 "$_child"; do report '"status": "running"'; done >/dev/null 2>&1 &
  _heart=$!
  wait "$_child"
  _code=$?
  [ -z "$_signal" ] || { wait "$_child"; _code=$?; }
  trap - HUP INT TERM
  kill "$_heart" 2>/dev/null

  if [ "$_signal" ]; then _end='"status": "unknown"' # Even with code 0, it may have stopped half-way.
  elif [ "$_code" = 0 ]; then _end='"status": "succeeded", "lastStage": "run"'
  else _end='"status": "failed", "failedStage": "run"'; fi
  report "$_end, \"exitCode\": $_code" || say "The run's end was not reported, so its outcome will be unknown. $(cause)"
  exit "$_code"
}

run() {
  _started=$(date -u +%Y-%m-%dT%H:%M:%SZ)
  _schedule="{\"cron\": $(quoted "$1"), \"timeZone\": $(quoted "$2")}"
  shift 2
  call PUT "$_path?runner=wrapped" "{\"schedule\": $_schedule, $_stages, \"resume\": {\"via\": \"agent\"}}" ||
    refuse "$(cause)"
  field 'warnings\.[0-9]*' >&2
  while :; do
    call POST leases "{$_run, $_stages, \"startedAt\": \"$_started\"}" || refuse "$(cause)"
    [ "$(field askAgainSeconds)" ] || break
    sleep "$(field askAgainSeconds)"
  done
  [ "$(field granted)" = true ] || refuse "$(field 'refusal\.message' | grep . || cause)"
  _period=$(field period) _silence=$(field 'job\.silenceSeconds')
  conduct "$@"
}

resume() {
  _agent="\"agent\": $_host" _leave=$(($(date +%s) + 45))
  while :; do
    call POST orders/wait "{$_agent, \"jobs\": [$(quoted "$_job")], \"probes\": true}" || refuse "$(cause)"
    _order=$(field 'items\.0\.id')
    [ -z "$_order" ] || break
    # The stop's page would otherwise go on waiting for an inspection.
    [ -z "$(field 'probes\.0\.id')" ] || call POST probes "{$_agent, \"job\": $(quoted "$_job"),
      \"period\": $(quoted "$(field 'probes\.0\.period')"), \"version\": $(field 'probes\.0\.version'),
      \"round\": $(field 'probes\.0\.round'), \"findings\": [{\"probe\": \"process\", \"result\": \"cannot_tell\"}]}"
    [ "$(date +%s)" -lt "$_leave" ] || exit 0
    sleep 1
  done
  call GET "$_path" '' || refuse "$(cause)"
  _silence=$(field silenceSeconds) _claim="\"claim\": \"$(random)\""
  if ! call POST "orders/$_order/claim" "{$_agent, $_claim}"; then
    [ "$(field http)" != 409 ] || exit 0 # Another host has it, or it has ended.
    refuse "$(cause)"
  fi
  _period=$(field 'order\.period')
  if [ "$(field 'order\.run\.[0-9]*' | wc -l)" -ne "$(field 'order\.stages\.[0-9]*\.name' | wc -l)" ] ||
    [ "$(field 'order\.continuedStages\.0')" ]; then
    _why="The resume request leaves out work that is done, and this host can only run the whole command."
    call POST "orders/$_order/decline" "{$_claim, \"reason\": \"$_why\", \"decline\": {\"code\": \"stages_differ\"}}"
    refuse "$_why"
  fi
  call POST "orders/$_order/start" "{$_claim, $_run, $_stages}" && [ "$(field runId)" = "$_id" ] || refuse "$(cause)"
  export RESUMEGATE_ORDER_ID="$_order"
  conduct "$@"
}

case $1:$# in
  run:[1-4] | resume:[12]) false ;;
  run:* | resume:*) ;;
  *) false ;;
esac || refuse "Use: run JOB CRON TIME_ZONE COMMAND [ARGUMENT...], or: resume JOB COMMAND [ARGUMENT...]"
[ "$RESUMEGATE_URL" ] && [ "$RESUMEGATE_TOKEN" ] || refuse "Set RESUMEGATE_URL and RESUMEGATE_TOKEN."
command -v curl >/dev/null || refuse "curl is not installed, or not on PATH."

_verb=$1 _job=$2 _id=$(random) _host=$(quoted "$(uname -n)")
_path=jobs/$(printf %s "$_job" | od -An -v -tx1 | tr -d '\n' | tr -s ' ' % | sed 's/%$//')
_run="\"job\": $(quoted "$_job"), \"runId\": \"$_id\", \"host\": $_host"
_stages='"stages": [{"name": "run", "kind": "save"}]'
shift 2
"$_verb" "$@"
