export { requireRoom } from "@/lib/platform/database/room";
