import dev.croniq.runner.Runner;
import java.util.List;

/** Declares a job on a server, and runs it until Ctrl-C. */
public final class RemoteRunner {
    private RemoteRunner() {}

    public static void main(String[] args) {
        Runner.builder()
                .server(System.getenv().getOrDefault("CRONIQ_SERVER_URL", "http://localhost:4000"))
                .apiKey(System.getenv().getOrDefault("CRONIQ_API_KEY", ""))
                .bridge(List.of(args).contains("--bridge"))
                .build()
                .register("demo:java", "every 2 seconds", job -> {
                    System.out.println("running " + job.executionId());
                    job.log("hello from Java");
                    Thread.sleep(Long.parseLong(job.metadata().getOrDefault("sleep_ms", "0")));
                })
                .run();
    }
}
