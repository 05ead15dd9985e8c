interface Following {
  path: string;
  /** A connection can die with no error, as when a laptop sleeps or the server hangs. This much silence ends it. */
  silenceMs: number;
  /** By event name. Each takes that event's parsed data. */
  on: Record<string, (data: never) => void>;
  onLost: () => void;
}

const RETRY_MS = 2000;

/** Follows the server's events until the returned function is called, connecting again whenever they stop. */
export function followEvents({ path, silenceMs, on, onLost }: Following): () => void {
  let source: EventSource;
  let timer: ReturnType<typeof setTimeout>;

  function after(delay: number, next: () => void): void {
    clearTimeout(timer);
    timer = setTimeout(next, delay);
  }

  function lose(): void {
    source.close();
    after(RETRY_MS, connect);
    onLost();
  }

  function connect(): void {
    source = new EventSource(`/api/v1${path}`);
    source.addEventListener("error", lose);
    for (const [name, listener] of Object.entries(on))
      source.addEventListener(name, (event) => {
        after(silenceMs, lose);
        listener(JSON.parse(event.data) as never);
      });
    after(silenceMs, lose);
  }

  connect();
  return () => {
    clearTimeout(timer);
    source.close();
  };
}
