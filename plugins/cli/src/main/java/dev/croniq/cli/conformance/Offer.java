package dev.croniq.cli.conformance;

import dev.croniq.plugin.operations.Work;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An attempt that the check hands out, and what the runner has said of it. The {@link Witness} guards it. */
final class Offer {
    final Work.Item item;
    final List<String> lines = new ArrayList<>();

    /** How often it is to be sent, and has been. */
    int wanted = 1;

    int sent;
    /** The number of the poll that first brought it, or zero. */
    long poll;

    /** The server goes away as its result first comes. */
    boolean beforeOutage;

    boolean renewed;
    boolean cancelled;
    boolean told;
    /** Of the polls with a list, since the last that named it. */
    int listsWithout;

    Work.@Nullable Ack result;

    Offer(Work.Item item) {
        this.item = item;
    }

    String id() {
        return item.executionId().toString();
    }

    boolean ended() {
        return result != null;
    }

    boolean succeeded() {
        return result != null && result.status() == Work.Status.SUCCESS;
    }

    /** The handler begins with the same line each time. */
    int starts() {
        return lines.isEmpty() ? 0 : Collections.frequency(lines, lines.get(0));
    }
}
