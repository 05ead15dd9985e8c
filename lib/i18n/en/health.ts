export const health = {
  title: "Health",
  lead: "This page shows whether Resumegate itself is working. While a part is not working, jobs can stop without an alert.",
  sign: "Not working: {kinds}",
  unheard: "Not known to be working yet: {kinds}",
  see: "See Health",
  lastGood: "Last seen working <ago></ago>",
  noGoodSign: "Not seen working yet",
  status: { ok: "Working", unknown: "Unknown", error: "Not working" },
  kind: {
    watcher: "Schedule monitoring",
    sender: "Alert delivery",
    channel: "Alert channel",
    agent: "Agent",
    source: "Source",
    clock: "Clock",
    dead_mans_switch: "Dead-man's switch",
  },
  meaning: {
    watcher: {
      ok: "It is watching for missed starts and silent runs.",
      unknown: "It has not finished its first pass.",
      error: "Missed starts and silent runs are not being detected. Look at the database and the server's log.",
    },
    sender: {
      ok: "Alerts are being sent as they fire.",
      unknown: "It has not finished its first pass.",
      error: "Alerts are not being sent. Look at the database and the server's log.",
    },
    channel: {
      ok: "Its last message was delivered.",
      unknown: "Nothing has been sent to it yet. An admin can send a test.",
      error: "Alerts are not arriving there. An admin can see its delivery history.",
    },
    agent: {
      ok: "It is connected and waiting for resume requests.",
      unknown: "Some jobs are resumed by an agent, but none has connected for them. Start one on their host.",
      error: "It has disconnected, so it cannot inspect its host or resume its jobs. Start it again on its host.",
    },
    source: {
      ok: "Its runs are being synced.",
      unknown: "It has not been synced yet.",
      error: "Its runs are not being synced, so what is shown for its jobs may be out of date.",
    },
    clock: {
      ok: "It matches the server's clock.",
      unknown: "It has not been compared yet.",
      error:
        "A run's period is worked out from the host's clock, so runs may look early, late or missed. Check the time on both machines.",
    },
    dead_mans_switch: {
      ok: "The external monitor is receiving this server's pings.",
      unknown: "No ping has been sent yet.",
      error: "Pings are failing, or have been suspended because alerts cannot be sent.",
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
    body: "It is behind the times in the database, so missed starts may not be detected and reminders may not be sent. Check the time on each server.",
  },
  unrouted: {
    title: "Alerts with no channel",
    body: "Some open alerts have not been sent to any channel. An admin can add a channel, or make one cover more jobs and tags.",
  },
  missing: {
    channel: "No alert channel is set up, so nobody will be notified.",
    dead_mans_switch:
      "No dead-man's switch is set up, so nobody will be notified if this server goes down. Set RESUMEGATE_PING_URL to an external monitor's address.",
  },
  noChannel: "No alert channel is set up",
} as const;
