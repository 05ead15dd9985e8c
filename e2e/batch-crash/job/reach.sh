# A trap is an empty file that is named after a point. Whoever reaches it writes there who they are, and waits until the
# test has removed it. The other items wait too, so that a list cannot run ahead of its kill.
is_held() {
  for trap in traps/*; do [ -s "$trap" ] && return; done
}

reach() {
  [ -e "traps/$1" ] && echo "$$ $PPID" > "traps/$1"
  while is_held; do read -r _ < gate || exit 1; done
}
