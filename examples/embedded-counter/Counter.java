import dev.croniq.Croniq;
import dev.croniq.runner.transport.Registration;
import java.nio.file.Path;
import java.util.Map;

/** Counts once a second, and goes on from there after a restart. */
public final class Counter {
    private Counter() {}

    public static void main(String[] args) {
        Croniq croniq = Croniq.builder()
                .dataDirectory(Path.of(".data/counter"))
                .job(Registration.of("demo:count", "* * * * * *").withState(Map.of("count", "0")), job -> {
                    int count = Integer.parseInt(job.state().getOrDefault("count", "0")) + 1;
                    job.setState(Map.of("count", String.valueOf(count)));
                    System.out.println("count " + count);
                })
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(croniq::close));
    }
}
