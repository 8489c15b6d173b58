package com.example.shop;

import dev.croniq.runner.JobContext;
import dev.croniq.spring.CroniqJob;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

@Component
class Jobs {
    private final JdbcTemplate jdbc;

    Jobs(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    /** A run that a crash cuts off is tried again, so it must be harmless to repeat. */
    @CroniqJob(key = "order:remind")
    void remind(Reminder reminder, JobContext job) {
        jdbc.update("insert into reminders values (?, ?) on conflict do nothing", reminder.orderId(), reminder.item());
        job.log("Reminded of the " + reminder.item() + ", ordered at " + reminder.orderedAt());
    }

    @CroniqJob(key = "order:report", schedule = "${shop.report}")
    void report(JobContext job) {
        job.log(jdbc.queryForObject("select count(*) from orders", Long.class) + " orders so far");
    }
}
