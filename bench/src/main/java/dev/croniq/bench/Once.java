package dev.croniq.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs one workload on one contender and prints one JSON line. Started by bench/once. */
public final class Once {
    private Once() {}

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> {
            e.printStackTrace();
            halt(1);
        });
        Runtime.getRuntime().addShutdownHook(new Thread(() -> halt(1)));
        String contender = args[0];
        String workload = args[1];
        Settings settings = new Settings(List.of(args).subList(2, args.length));
        // bench/once acts on these two.
        settings.number("networkMs", 0);
        settings.number("fsyncMs", 0);
        Map<String, Object> result = new LinkedHashMap<>();
        result.put("contender", contender);
        result.put("workload", workload);
        switch (workload) {
            case "limit" -> new JdbcLimit(plainDatabase(contender), settings).run(result);
            case "plain" -> new PlainHttp(new CroniqPeer(contender, settings), settings).run(result);
            case "commands" -> new Commands(new CroniqPeer(contender, settings), settings).run(result);
            case "soak" -> new Soak(new CroniqPeer(contender, settings), settings).run(result);
            default ->
                new Workloads(scheduler(contender, settings), settings, result)
                        .run(workload, !contender.equals("quartz-ram"));
        }
        result.put("settings", settings.used());
        System.out.println(new ObjectMapper().writeValueAsString(result));
        halt(0);
    }

    /** The database is thrown away, so there is nothing to shut down gracefully. */
    private static void halt(int status) {
        // Clients that are still calling will fail now.
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> {});
        List<ProcessHandle> children = ProcessHandle.current().children().toList();
        ProcessHandle.current().descendants().toList().forEach(ProcessHandle::destroyForcibly);
        children.forEach(child -> child.onExit().join());
        Runtime.getRuntime().halt(status);
    }

    private static Peer scheduler(String name, Settings settings) throws Exception {
        return switch (name) {
            case "dbscheduler-pg" -> new DbSchedulerPeer(settings);
            case "quartz-pg" -> new QuartzPeer(settings, true);
            case "quartz-ram" -> new QuartzPeer(settings, false);
            case "jobrunr-pg" -> new JobRunrPeer(settings, true);
            case "jobrunr-sqlite" -> new JobRunrPeer(settings, false);
            default -> new CroniqPeer(name, settings);
        };
    }

    private static Database plainDatabase(String name) throws Exception {
        return switch (name) {
            case "jdbc-pg" -> Database.postgres(1);
            case "jdbc-sqlite" -> Database.sqlite(1);
            default -> throw new IllegalArgumentException("limit needs jdbc-pg or jdbc-sqlite, not " + name);
        };
    }
}
