package dev.croniq.crontab;

import dev.croniq.crontab.Crontab.Dialect;
import dev.croniq.crontab.draft.NotCarried;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A job line, cut after its schedule.
 *
 * @param fields the time fields, or a descriptor such as {@code @daily}
 * @param rest the user, if the format has one, and the command
 */
record JobLine(List<String> fields, String rest) {
    static final int FIELDS = 5;

    private static final Pattern WORD = Pattern.compile("([^ \\t]++)[ \\t]*+");
    private static final Pattern FIRST_FIELD = Pattern.compile("[\\d*~H@][\\w*~(),/-]*+");
    // Day names count in capitals only: "mon" may be a user or a program.
    private static final Pattern FURTHER_FIELD = Pattern.compile(
            "(?:[\\d*?]|SUN|MON|TUE|WED|THU|FRI|SAT)" + "(?:[\\d*,/#L-]|SUN|MON|TUE|WED|THU|FRI|SAT)*+");
    private static final Pattern ANACRON =
            Pattern.compile("(?:\\d++|@\\w++)[ \\t]++\\d++[ \\t]++[a-z][\\w.-]++[ \\t]++[^\\d*].*");
    private static final Pattern ODD_CHARACTER = Pattern.compile("[^\\t -~]");

    static JobLine of(String text, Dialect dialect) {
        if (ANACRON.matcher(text).matches()) {
            throw new NotCarried("this is a line of an anacrontab; keep such lines in a file of their own");
        }
        // In cronie, a leading dash only keeps the job out of syslog.
        JobLine line = new JobLine(List.of(), text.replaceFirst("^-[ \\t]*+", "")).taking();
        String first = line.fields.isEmpty() ? "" : line.fields.get(0);
        int count = first.equals("@every") ? 2 : first.startsWith("@") ? 1 : FIELDS;
        while (line.fields.size() < count && !line.rest.isEmpty()) {
            line = line.taking();
        }
        Matcher odd = ODD_CHARACTER.matcher(String.join(" ", line.fields));
        if (odd.find() && (odd.start() == 0 || first.matches("[\\d*~@].*"))) {
            int c = odd.group().codePointAt(0);
            throw new NotCarried("the schedule holds the character U+%04X (%s); type it again in plain ASCII"
                    .formatted(c, Character.getName(c)));
        }
        if (!FIRST_FIELD.matcher(first).matches()) {
            throw new NotCarried(
                    first.equals("export")
                            ? "cron does not know 'export'; write NAME=value"
                            : "this is neither a job nor a variable, and cron has no continued lines");
        }
        int most = count < FIELDS || dialect == Dialect.VIXIE ? count : dialect == Dialect.SECONDS ? 6 : 7;
        while (line.fields.size() < most && line.hasFurtherField()) {
            line = line.taking();
        }
        if (line.rest.isBlank()) {
            throw new NotCarried("a job needs five time fields and then a command");
        }
        return line;
    }

    /** For a first look at lines, which leaves faults for later. */
    static Optional<JobLine> tried(String text, Dialect dialect) {
        try {
            return Optional.of(of(text, dialect));
        } catch (NotCarried faulty) {
            return Optional.empty();
        }
    }

    String firstWord() {
        Matcher word = WORD.matcher(rest);
        return word.lookingAt() ? word.group(1) : "";
    }

    String afterFirstWord() {
        Matcher word = WORD.matcher(rest);
        return word.lookingAt() ? rest.substring(word.end()) : "";
    }

    boolean hasFurtherField() {
        return FURTHER_FIELD.matcher(firstWord()).matches();
    }

    private JobLine taking() {
        return new JobLine(
                Stream.concat(fields.stream(), Stream.of(firstWord())).toList(), afterFirstWord());
    }
}
