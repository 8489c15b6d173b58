package dev.croniq.faults;

import dev.croniq.Croniq;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;

/** A server process whose wall clock is off by so many minutes. */
public final class SkewedServer {
    private SkewedServer() {}

    public static void main(String[] arguments) {
        Croniq croniq = Croniq.builder()
                .asServer()
                .environment(System.getenv())
                .plugins(Path.of(arguments[0]))
                .croniqfile(Path.of("Croniqfile"))
                .clock(Clock.offset(Clock.systemUTC(), Duration.ofMinutes(Long.parseLong(arguments[1]))))
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(croniq::close));
    }
}
