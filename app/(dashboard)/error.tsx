"use client";

export { PageFailed as default } from "@/components/shell/error-pages";
