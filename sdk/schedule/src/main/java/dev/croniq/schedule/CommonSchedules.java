package dev.croniq.schedule;

/**
 * Names for common schedules. All follow the wall clock of the schedule's zone. The cron expressions have a seconds
 * field, so {@link SecondsField#FORBIDDEN} refuses them.
 */
public final class CommonSchedules {
    public static final String YEARLY = "@yearly";
    public static final String MONTHLY = "@monthly";
    public static final String WEEKLY = "@weekly";
    public static final String DAILY = "@daily";
    public static final String HOURLY = "@hourly";

    public static final String EVERY_MINUTE = "0 * * * * *";
    public static final String EVERY_EVEN_MINUTE = "0 */2 * * * *";
    public static final String EVERY_UNEVEN_MINUTE = "0 1/2 * * * *";
    public static final String EVERY_TWO_MINUTES = EVERY_EVEN_MINUTE;
    public static final String EVERY_HOUR_AT_15_30_45 = "0 15,30,45 * * * *";
    public static final String EVERY_HOUR = HOURLY;
    public static final String EVERY_EVEN_HOUR = "0 0 0/2 * * *";
    public static final String EVERY_UNEVEN_HOUR = "0 0 1/2 * * *";
    public static final String EVERY_THREE_HOURS = "0 0 */3 * * *";
    public static final String EVERY_TWELVE_HOURS = "0 0 0,12 * * *";
    public static final String EVERY_DAY_AT_MIDNIGHT = DAILY;
    public static final String EVERY_DAY_AT_ONE_AM = "every day at 01:00";
    public static final String EVERY_DAY_AT_SIX_AM = "every day at 06:00";
    public static final String EVERY_SUNDAY_AT_NOON = "every sunday at 12:00";
    public static final String EVERY_MONDAY_AT_NOON = "every monday at 12:00";
    public static final String EVERY_WEEKDAY_AT_NOON = "every weekday at 12:00";
    public static final String EVERY_WEEKEND_AT_NOON = "every weekend at 12:00";
    public static final String EVERY_MONTH_ON_FIRST_AT_NOON = "every 1st of month at 12:00";
    public static final String EVERY_MONTH_ON_SECOND_AT_NOON = "every 2nd of month at 12:00";

    private CommonSchedules() {}
}
