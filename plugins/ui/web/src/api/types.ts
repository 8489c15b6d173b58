import type { components } from "./schema";

/** The schemas of openapi.yaml, as in `Api["Job"]`. */
export type Api = components["schemas"];
