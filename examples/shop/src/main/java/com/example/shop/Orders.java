package com.example.shop;

import dev.croniq.runner.Task;
import dev.croniq.spring.CroniqTasks;
import dev.croniq.spring.CroniqTemplate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
class Orders {
    record Order(long id, String item, String card) {}

    record Standing(String state, Instant due, Reminder reminder) {}

    private final JdbcTemplate jdbc;
    private final CroniqTasks<Reminder> reminders;
    private final Clock clock;
    private final Duration remindAfter;

    Orders(JdbcTemplate jdbc, CroniqTemplate croniq, Clock clock, @Value("${shop.remind-after}") Duration remindAfter) {
        this.jdbc = jdbc;
        this.reminders = croniq.tasks(Task.of("order:remind", Reminder.class));
        this.clock = clock;
        this.remindAfter = remindAfter;
    }

    /** A declined card rolls the order back, and its reminder with it. */
    @PostMapping("/orders")
    @Transactional
    public void place(@RequestBody Order order) {
        Instant now = clock.instant();
        jdbc.update("insert into orders values (?, ?)", order.id(), order.item());
        reminders.schedule("order-" + order.id(), new Reminder(order.id(), order.item(), now), now.plus(remindAfter));
        if ("declined".equals(order.card())) {
            throw new ResponseStatusException(HttpStatus.PAYMENT_REQUIRED, "the card was declined");
        }
    }

    @GetMapping("/orders/{id}/reminder")
    public Standing reminder(@PathVariable long id) {
        return reminders
                .find("order-" + id)
                .map(task -> new Standing(task.state(), task.runAt(), task.payload()))
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND));
    }

    /** Whoever has collected an order needs no reminder. */
    @PostMapping("/orders/{id}/collected")
    public void collected(@PathVariable long id) {
        reminders.cancel("order-" + id);
    }
}
