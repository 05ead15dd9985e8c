import type { ReactNode } from "react";
import { WallScreen } from "@/components/wall/wall-screen";

/** It holds no data, so anyone may load it. All that it shows comes from the wall's event stream. */
export default function WallPage(): ReactNode {
  return <WallScreen />;
}
