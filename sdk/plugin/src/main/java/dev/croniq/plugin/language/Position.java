package dev.croniq.plugin.language;

/** A place in a Croniqfile. Lines and columns count from 1. */
public record Position(String file, int line, int column) {
    @Override
    public String toString() {
        return file + ":" + line + ":" + column;
    }
}
