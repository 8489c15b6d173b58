package dev.croniq.faults;

import dev.croniq.runner.JobContext;
import dev.croniq.runner.Runner;
import dev.croniq.runner.transport.Ack;
import dev.croniq.runner.transport.BridgeTransport;
import dev.croniq.runner.transport.HttpTransport;
import dev.croniq.runner.transport.Poll;
import dev.croniq.runner.transport.Servers;
import dev.croniq.runner.transport.Transport;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A runner process that keeps its own record: {@code EVENT MILLIS EXECUTION}, for each start, end and confirmed ack. */
public final class DiaryRunner {
    private final PrintStream diary;

    private DiaryRunner(String file) throws IOException {
        diary = new PrintStream(new FileOutputStream(file, true), true, StandardCharsets.UTF_8);
    }

    /** @param arguments its id, {@code http} or {@code bridge}, its diary, and the servers with commas between them */
    public static void main(String[] arguments) throws IOException {
        DiaryRunner self = new DiaryRunner(arguments[2]);
        Servers servers = new Servers(List.of(arguments[3].split(",", -1)), false);
        String key = System.getenv("CRONIQ_API_KEY");
        Transport transport =
                arguments[1].equals("bridge") ? new BridgeTransport(servers, key) : new HttpTransport(servers, key);
        Runner.builder()
                .id(arguments[0])
                .maxInflight(32)
                .transport(self.notingAcks(transport))
                .build()
                .register("*", self::handle)
                .run();
    }

    private void handle(JobContext job) throws InterruptedException {
        note("start", job.executionId());
        Thread.sleep(Long.parseLong(job.metadata().getOrDefault("ms", "5")));
        note("end", job.executionId());
    }

    private Transport notingAcks(Transport real) {
        return (Transport) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Transport.class}, (proxy, method, arguments) -> {
                    Object reply = method.invoke(real, arguments);
                    if (arguments != null && arguments[0] instanceof Poll poll) {
                        var unused = ((CompletableFuture<?>) reply)
                                .thenRun(() -> poll.acks().stream()
                                        .filter(ack -> ack.status() == Ack.Status.SUCCESS)
                                        .forEach(ack -> note("acked", ack.executionId())));
                    }
                    return reply;
                });
    }

    private void note(String event, String executionId) {
        diary.print(event + " " + System.currentTimeMillis() + " " + executionId + "\n");
    }
}
