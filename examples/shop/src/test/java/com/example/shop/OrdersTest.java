package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croniq.spring.test.CroniqTest;
import dev.croniq.test.TestScheduler;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.JdbcTemplate;

@SpringBootTest(properties = "spring.datasource.url=jdbc:h2:mem:shop;MODE=PostgreSQL")
@CroniqTest
class OrdersTest {
    @Autowired
    Orders orders;

    @Autowired
    JdbcTemplate jdbc;

    @Autowired
    TestScheduler scheduler;

    @Test
    void anOrderIsRemindedOfADayLater() {
        orders.place(new Orders.Order(1, "teapot", "good"));
        assertThat(scheduler.enqueued("order:remind")).hasSize(1);

        scheduler.advance(Duration.ofHours(24));

        assertThat(jdbc.queryForList("select item from reminders", String.class))
                .containsExactly("teapot");
    }

    @Test
    void aDeclinedOrderHasNoReminder() {
        assertThatThrownBy(() -> orders.place(new Orders.Order(2, "kettle", "declined")))
                .hasMessageContaining("declined");

        assertThat(scheduler.executions("order:remind")).isEmpty();
    }
}
