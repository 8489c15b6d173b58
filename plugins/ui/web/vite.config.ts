import { defineConfig } from "vite";
import { compression } from "vite-plugin-compression2";

const server = process.env.CRONIQ_URL ?? "http://localhost:4000";

export default defineConfig({
  // The path below which it is served is not known yet.
  base: "./",
  resolve: { tsconfigPaths: true },
  plugins: [compression({ algorithms: ["gzip"] })],
  build: {
    outDir: "../target/classes/dev/croniq/ui/web",
    emptyOutDir: true,
    reportCompressedSize: false,
    // The Content-Security-Policy allows no data: URLs.
    assetsInlineLimit: 0,
    // "use client" in libraries matters only to frameworks that render on a server.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
    license: { fileName: "licenses.txt" },
  },
  server: { proxy: { "^/(v1/|health$|ready$|version$)": server } },
});
