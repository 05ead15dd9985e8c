import { serve } from "./serve";

await serve({ pages: true, development: true });
