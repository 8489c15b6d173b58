package dev.croniq.runner.common;

import java.util.regex.Pattern;

/** The sequences with which a program colours and steers a terminal. */
public final class Escapes {
    private static final String END = "(?:\\a|\\e\\\\)";
    private static final Pattern WEB_LINK =
            Pattern.compile("\\e]8;[^;\\a\\e]*+;(https?://[^\\a\\e]*+)" + END + "(.{0,1000}?)\\e]8;;" + END);
    private static final Pattern SEQUENCE =
            Pattern.compile("\\e(?:[\\]PX^_][^\\a\\e]*+" + END + "|\\[[0-?]*+[ -/]*+[@-~]|[ -/]*+[0-~])");

    private Escapes() {}

    /** The text without them. A link to the web keeps its address, which a terminal would hide. */
    public static String strip(String text) {
        if (text.indexOf('\033') < 0) {
            return text;
        }
        String linked =
                WEB_LINK.matcher(text).replaceAll(link -> link.group(2).contains(link.group(1)) ? "$2" : "$2 ($1)");
        return SEQUENCE.matcher(linked).replaceAll("");
    }
}
