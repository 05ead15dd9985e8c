import { config } from "zod/v4/core";

// Next runs this before any page's code. Zod would try eval, which the content security policy reports as a breach.
config({ jitless: true });
