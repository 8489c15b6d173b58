package dev.croniq.runtime.events;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.feature.EventLog;
import dev.croniq.plugin.model.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

class EventLogTest {

    @Test
    void aRemarkThatEachApplyMakesAgainIsLoggedOnce() {
        List<String> lines = new ArrayList<>();
        Logger logger = Logger.getLogger(EventLog.class.getName());
        logger.setFilter(line -> lines.add(line.getMessage()));
        try {
            EventLog.write(List.of(new Event.Remark("one")));
            EventLog.write(List.of(new Event.Remark("one"), new Event.Remark("another")));
        } finally {
            logger.setFilter(null);
        }
        assertThat(lines).containsExactly("one", "another");
    }
}
