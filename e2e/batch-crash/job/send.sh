#!/bin/sh
# Sends one item. The destination is a file that only grows, and takes an ID as often as it is sent.
. "$JOB_FOLDER/reach.sh"

: > began
reach "before $1"
if [ -e "refusals/$1" ]; then
  rm "refusals/$1"
  exit 77
fi
echo "$1" >> destination
reach "after $1"
