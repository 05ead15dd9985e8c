/** The server's time as far as this host knows it, so that a wrong clock here does not make a live run look silent. */
export class ServerClock {
  private offsetMs = 0;
  private last = 0;

  /** Takes the time from an answer that has just come. */
  set(serverTime: string | null | undefined): void {
    if (serverTime) this.offsetMs = Date.parse(serverTime) - Date.now();
  }

  /** Records are ordered by this time, so it moves forward even if the clock does not. */
  next(): string {
    this.last = Math.max(Date.now() + this.offsetMs, this.last + 1);
    return new Date(this.last).toISOString();
  }
}
