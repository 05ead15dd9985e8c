export const health = {
  title: "Health",
  lead: "Whether Resumegate itself is working. While a part is at fault, no news is not good news.",
  sign: "At fault: {kinds}",
  unheard: "Not heard from yet: {kinds}",
  see: "See Health",
  lastGood: "Last good sign <ago></ago>",
  noGoodSign: "No good sign yet",
  status: { ok: "Working", unknown: "Unknown", error: "At fault" },
  kind: {
    watcher: "Watcher",
    sender: "Alert sender",
    channel: "Channel",
    agent: "Agent",
    source: "Source",
    clock: "Clock",
    dead_mans_switch: "Dead-man's switch",
  },
  meaning: {
    watcher: {
      ok: "It is checking schedules and silent runs.",
      unknown: "It has not finished its first pass.",
      error: "Missed starts and silent runs are not being noticed. Look at the database and the server's log.",
    },
    sender: {
      ok: "It is sending alerts as they come.",
      unknown: "It has not finished its first round.",
      error: "Alerts are not going out. Look at the database and the server's log.",
    },
    channel: {
      ok: "Its last message was taken.",
      unknown: "Nothing has gone through it yet. An admin can send a test.",
      error: "Alerts are not arriving there. An admin can see its delivery history.",
    },
    agent: {
      ok: "It is asking for orders.",
      unknown: "Some jobs resume through an agent, and none has called for them. Start one on their host.",
      error: "It has stopped calling, so it cannot check or resume its jobs. Start it again on its host.",
    },
    source: {
      ok: "Its runs are being read.",
      unknown: "It has not been read yet.",
      error: "Its runs are not being read, so its jobs may be out of date.",
    },
    clock: {
      ok: "It agrees with the server's clock.",
      unknown: "It has not been compared yet.",
      error:
        "The host's clock names each period, so runs may look early, late or missed. Check the time on both machines.",
    },
    dead_mans_switch: {
      ok: "The outside monitor is taking this server's pings.",
      unknown: "No ping has been sent yet.",
      error: "Pings are failing, or are held back while no alert could go out.",
    },
  },
  clock: {
    title: "The host's clock and the server's differ",
    ahead: "The clock of {host} is {gap} ahead of the server's.",
    behind: "The clock of {host} is {gap} behind the server's.",
    measured: "Measured at {time}.",
  },
  serverClock: {
    title: "This server's clock",
    body: "It is behind the times in the database, so missed starts and reminders may not be noticed. Check the time on each server.",
  },
  unrouted: {
    title: "Alerts that no channel hears",
    body: "Some open alerts have gone to no channel. An admin can add one, or widen a channel's jobs and tags.",
  },
  missing: {
    channel: "No channel is set up, so alerts reach nobody.",
    dead_mans_switch:
      "No dead-man's switch is set, so nobody is told if this server stops. Set RESUMEGATE_PING_URL to an outside monitor's address.",
  },
} as const;
