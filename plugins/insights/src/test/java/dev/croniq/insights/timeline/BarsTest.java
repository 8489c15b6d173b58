package dev.croniq.insights.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.Execution.State;
import dev.croniq.plugin.operations.Timelines.Bar;
import dev.croniq.plugin.operations.Timelines.Due;
import dev.croniq.plugin.operations.Timelines.Kind;
import dev.croniq.plugin.store.Activity.Hour;
import dev.croniq.plugin.store.Activity.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BarsTest {
    private static final Instant FROM = Instant.parse("2031-03-03T00:00:00Z");
    private static final Instant TO = FROM.plus(Duration.ofDays(1));
    private static final Window DAY = new Window(FROM, TO, TO);

    @Test
    void oneFailureStandsOutOfADayOfMinutes() {
        List<Bar> runs = IntStream.range(0, 1440)
                .mapToObj(minute -> Bars.of(run(minute * 60, 2, minute == 700), TO))
                .toList();
        List<Bar> bars = Bars.arrange(runs, DAY, 3);
        assertThat(bars).extracting(Bar::kind).containsExactly(Kind.SUCCEEDED, Kind.FAILED, Kind.SUCCEEDED);
        assertThat(bars.get(1).count()).isEqualTo(6);
        assertThat(bars.get(1).due())
                .isEqualTo(new Due(FROM.plusSeconds(696 * 60 - 1), FROM.plusSeconds(701 * 60 - 1)));
    }

    @Test
    void anyNumberOfRunsMakesFewBarsThatCountThemAll() {
        Random random = new Random(1);
        List<Bar> runs = IntStream.range(0, 30_000)
                .mapToObj(i -> Bars.of(run(random.nextInt(86_400), random.nextInt(900), random.nextBoolean()), TO))
                .toList();
        assertThat(Bars.arrange(runs, DAY, 3)).hasSizeLessThan(3 * 2 * 240);
        List<Bar> bars = Bars.arrange(runs, DAY, 12, 24);
        assertThat(bars).hasSizeLessThanOrEqualTo(24);
        assertThat(bars.stream().mapToLong(Bar::count).sum()).isEqualTo(runs.size());
        assertThat(bars.stream().mapToLong(Bar::failed).sum())
                .isEqualTo(runs.stream().mapToLong(Bar::failed).sum());
    }

    @Test
    void resultsThatWereNotReadAreDrawnByTheHour() {
        List<Hour> hours = List.of(new Hour("a:b", FROM, 5, 1), new Hour("a:b", FROM.plusSeconds(3600), 1, 0));
        assertThat(Bars.ofRest(hours, List.of(run(10, 1, true), run(3599, 2, false)), TO))
                .containsExactly(new Bar(
                        FROM,
                        FROM.plusSeconds(3600),
                        Kind.SUCCEEDED,
                        0,
                        5,
                        0,
                        "a:b",
                        null,
                        new Due(FROM, FROM.plusSeconds(3600))));
    }

    private static Run run(int second, int seconds, boolean failed) {
        Instant start = FROM.plusSeconds(second);
        State state = failed ? State.DEAD : State.COMPLETED;
        return new Run(
                new UUID(0, second),
                "a:b",
                state,
                "r1",
                start.minusSeconds(1),
                start,
                start.plusSeconds(seconds),
                null,
                null);
    }
}
