package dev.croniq.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Map;

/** One request for each trigger, sent by wrk to a server that has just started. No runner takes the work. */
record PlainHttp(CroniqPeer croniq, Settings settings) {
    void run(Map<String, Object> result) throws Exception {
        Server server = croniq.server();
        Profiler profiler = new Profiler(settings);
        profiler.start(server.process());
        load(server, "first", result);
        load(server, "later", result);
        profiler.stop(server.process());
    }

    private void load(Server server, String phase, Map<String, Object> result) throws IOException {
        Process wrk = new ProcessBuilder(
                        "wrk",
                        "--threads=1",
                        "--connections=" + settings.number("connections", 64),
                        "--duration=" + settings.number("seconds", 8),
                        "--script=" + System.getProperty("bench") + "/trigger.lua",
                        "--header=Authorization: ApiKey " + Server.KEY,
                        "--header=Content-Type: application/json",
                        server.url() + "/v1/trigger")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        String said = new String(wrk.getErrorStream().readAllBytes(), UTF_8);
        String[] figures = said.split(" ", -1);
        if (!figures[0].equals("0")) {
            throw new IllegalStateException("requests failed: " + said);
        }
        result.put(phase + "PerSecond", Long.parseLong(figures[1]));
        result.put(phase + "P99Ms", Double.parseDouble(figures[2]));
    }
}
