import { CONNECTORS } from "@/lib/connectors/connectors";
import { crowdListener } from "@/lib/core/periods/follow-crowds";
import { setPeriodListeners } from "@/lib/core/periods/listeners";
import { setConnectors } from "@/lib/core/sources/connector";
import { alertListener } from "@/lib/features/alerts/follow-periods";
import { figuresListener } from "@/lib/features/figures/follow-figures";
import { runOfFirstStop } from "@/lib/features/figures/period-figures";
import { stopLogListener } from "@/lib/features/shifts/shift-stops";

/** Gives the lower layers what they call but may not import. Call it before anything changes a period. */
export function wireLayers(): void {
  setPeriodListeners([alertListener, stopLogListener, figuresListener, crowdListener(runOfFirstStop)]);
  setConnectors(CONNECTORS);
}
