#!/bin/sh
# Usage: job.sh FOLDER. Its result is the line "wrote" in the folder's ledger. A file in traps/ makes one run fail.
note() { echo "$1 $RESUMEGATE_JOB $RESUMEGATE_PERIOD $RESUMEGATE_RUN_ID $$" >>"$folder/ledger"; }
folder=$1
trap=$folder/traps/$RESUMEGATE_JOB-$RESUMEGATE_PERIOD
note began
sleep 0.2
if rm "$trap-before" 2>/dev/null; then note ended && exit 1; fi
note wrote
sleep 0.1
note ended
if rm "$trap-after" 2>/dev/null; then exit 1; fi
