package dev.croniq.crontab;

import dev.croniq.crontab.draft.TextFile;
import dev.croniq.plugin.SetupException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A crontab's lines, each sorted into its kind. What a job line means depends on the format and the dialect. */
record Crontab(String name, List<Line> lines, List<String> warnings) {
    static final int LONGEST_LINE = 10_000;
    private static final int MOST_VARIABLE_TEXT = 8 << 20;
    private static final Pattern ASSIGNMENT =
            Pattern.compile("(\"[^\"=]+\"|'[^'=]+'|[^ \\t=]++)[ \\t]*+=[ \\t]*+(.*)", Pattern.DOTALL);
    private static final Pattern EDGES = Pattern.compile("^[ \\t\\uFEFF]++");
    private static final Pattern JOB_START =
            Pattern.compile("(?:-?(?:[\\d*~H][\\d*~H(),/-]*+[ \\t]++){3}(?:\\S++[ \\t]++){2}|@[a-z]++[ \\t]++)\\S.*");

    private static final Pattern WORD = Pattern.compile("\\p{L}++");
    private static final Pattern COLUMN_WORD = Pattern.compile(
            "(?i)[smhdwy]|mm|hh|dd|mn|(?:sec|second|min|minute|hr|hour|day|date|month|mth|week|year)s?|mon?|do[mw]|moy"
                    + "|[mw]day|weekday|monthday|dayof(?:month|week)|cmd|command|script|job|task|user|username|name|who"
                    + "|of|the|to|be|or|run|executed?|jan|feb|dec|sun|sat|sunday");
    private static final int FEWEST_COLUMNS = 5;

    enum Format {
        USER,
        SYSTEM
    }

    enum Dialect {
        VIXIE,
        /** Six fields end in a year, and seven also start with seconds. */
        SUPERCRONIC,
        /** Six fields start with seconds, as in robfig/cron, Dkron and Ofelia. */
        SECONDS
    }

    enum Kind {
        BLANK,
        COMMENT,
        VARIABLE,
        JOB
    }

    /** @param text without its indent */
    record Line(int number, Kind kind, String text) {
        String comment() {
            return text.replaceFirst("^#+", "").strip();
        }

        boolean isCommentedOutJob() {
            return JOB_START.matcher(comment()).matches() && !isLegend();
        }

        /** Whether it explains the five fields, as a part of the usual drawing or as their column headers. */
        boolean isLegend() {
            String comment = comment();
            List<String> words =
                    WORD.matcher(comment).results().map(MatchResult::group).toList();
            return comment.matches("(?i)[|.+│┌└].*|m\\s+h\\s+dom.*|(\\*\\s+){5}(user|command|<).*")
                    || comment.matches(".*0 ?- ?59\\W++0 ?- ?23\\W++1 ?- ?31.*")
                    || (words.size() >= FEWEST_COLUMNS
                            && words.get(0).matches("(?i)m[mn]?|min.*|s|sec.*")
                            && words.stream().allMatch(COLUMN_WORD.asMatchPredicate()));
        }

        /** Whether decoding met bytes that are not UTF-8. */
        boolean isGarbled() {
            return TextFile.isGarbled(text);
        }

        Variable variable() {
            Matcher parts = ASSIGNMENT.matcher(text);
            if (!parts.matches()) {
                throw new IllegalStateException("line " + number + " sets no variable");
            }
            String written = parts.group(2).stripTrailing();
            String value = unquoted(written);
            return new Variable(unquoted(parts.group(1)), value, !value.equals(written));
        }
    }

    record Variable(String name, String value, boolean quoted) {}

    static Crontab of(TextFile file) {
        String name = file.name();
        String text = file.text();
        List<String> warnings = new ArrayList<>();
        if (text.startsWith("\uFEFF")) {
            warnings.add("it starts with a byte order mark, which is dropped; cron fails on one");
        }
        if (text.contains("\r\n") || text.endsWith("\r")) {
            warnings.add("its lines end in a carriage return, which is dropped; cron fails on those");
        }
        // Between line feeds, cron takes a carriage return for a part of the command.
        List<String> texts = new ArrayList<>(List.of(text.split(text.contains("\n") ? "\r{0,2}\n" : "\r", -1)));
        if (texts.get(texts.size() - 1).isEmpty()) {
            texts.remove(texts.size() - 1);
        } else {
            warnings.add("its last line has no line end; it is imported, though cron may have ignored it");
        }
        List<Line> lines = new ArrayList<>();
        for (String indented : texts) {
            String line = EDGES.matcher(indented).replaceFirst("").replaceFirst("\r$", "");
            if (line.length() > LONGEST_LINE) {
                throw new SetupException(
                        "%s:%d is longer than the limit of 10,000 characters".formatted(name, lines.size() + 1));
            }
            lines.add(new Line(lines.size() + 1, kind(line), line));
        }
        if (lines.stream().noneMatch(line -> line.kind() == Kind.JOB)) {
            warnings.add("it holds no job");
        }
        Crontab crontab = new Crontab(name, lines, warnings);
        crontab.limitVariables();
        return crontab;
    }

    void limitVariables() {
        long variables = lines(Kind.VARIABLE).stream()
                .mapToLong(line -> line.text().length())
                .sum();
        if (variables * lines(Kind.JOB).size() > MOST_VARIABLE_TEXT) {
            throw new SetupException(
                    name + ": its variables, repeated for each job, pass the limit of 8 MiB; split it");
        }
    }

    List<Line> lines(Kind kind) {
        return lines.stream().filter(line -> line.kind() == kind).toList();
    }

    static Kind kind(String line) {
        if (line.isBlank()) {
            return Kind.BLANK;
        }
        if (line.startsWith("#")) {
            return Kind.COMMENT;
        }
        return ASSIGNMENT.matcher(line).matches() ? Kind.VARIABLE : Kind.JOB;
    }

    private static String unquoted(String text) {
        boolean quoted = text.length() > 1
                && (text.startsWith("\"") || text.startsWith("'"))
                && text.endsWith(text.substring(0, 1));
        return quoted ? text.substring(1, text.length() - 1) : text;
    }
}
