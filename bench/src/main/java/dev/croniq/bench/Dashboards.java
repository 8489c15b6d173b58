package dev.croniq.bench;

import java.util.List;
import java.util.concurrent.Callable;

/** Makes the requests of open overview pages and of a followed log. Real browsers would share the server's cores. */
final class Dashboards {
    private static final List<String> LIVE = List.of(
            "/v1/attention?limit=5", "/v1/executions?limit=8", "/v1/dashboard/jobs?limit=8", "/v1/dashboard/load");

    private static final long REFRESH_MILLIS = 1500;

    private Dashboards() {}

    /** Follows the log of the newest execution, which is the last to run. */
    static void open(Server server, int count) throws Exception {
        String last = server.get("/v1/executions?limit=1").replaceAll("(?s).*?\"id\":\"([^\"]+).*", "$1");
        inBackground(() -> server.follow("/v1/executions/" + last + "/logs/stream"));
        for (int page = 0; page < count; page++) {
            long offset = page * REFRESH_MILLIS / count;
            inBackground(() -> server.follow("/v1/executions/stream"));
            inBackground(() -> {
                for (Thread.sleep(offset); ; Thread.sleep(REFRESH_MILLIS)) {
                    for (String path : LIVE) {
                        server.get(path);
                    }
                }
            });
        }
    }

    private static void inBackground(Callable<?> work) {
        Runnable task = () -> {
            try {
                work.call();
            } catch (Exception e) {
                throw new IllegalStateException("a dashboard's request failed", e);
            }
        };
        new Thread(task, "dashboard").start();
    }
}
