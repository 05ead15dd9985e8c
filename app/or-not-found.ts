import { notFound } from "next/navigation";
import { isProblem } from "@/lib/base/errors";

/** A name that cannot exist is as absent as one that does not. */
export async function orNotFound<View>(read: () => Promise<View>): Promise<View> {
  try {
    return await read();
  } catch (error) {
    if (isProblem(error, "not_found") || isProblem(error, "bad_input")) notFound();
    throw error;
  }
}
