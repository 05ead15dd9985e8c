export function startDeadMansSwitch(): () => Promise<void> {
  return async () => undefined;
}
