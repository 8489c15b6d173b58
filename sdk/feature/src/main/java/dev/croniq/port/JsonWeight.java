package dev.croniq.port;

import dev.croniq.plugin.Json;
import io.netty.buffer.ByteBuf;
import io.netty.util.ByteProcessor;
import java.util.List;

/** Estimates the heap that JSON takes once it is parsed, before it is: 4 MiB of {@code {},} would take over 100. */
public final class JsonWeight implements ByteProcessor {
    /** The bytes, a copy for the parser, and strings of two bytes a character. */
    private static final int PER_BYTE = 4;

    private static final int PER_VALUE = 64;
    private static final int SAMPLES = 16;

    private long weight;
    private boolean quoted;
    private boolean escaped;

    /** Whether quotes can be relied on. They cannot in comments, in UTF-16, or around JSON that SockJS has quoted. */
    private boolean plain = true;

    /** The least for a text of this length. */
    static long ofLength(long bytes) {
        return Math.min(bytes, Integer.MAX_VALUE) * PER_BYTE;
    }

    public static long of(ByteBuf json) {
        return new JsonWeight().add(json);
    }

    /** Estimates the heap that a list takes from a few of its items. */
    public static long ofItems(List<?> items) {
        int step = 1 + items.size() / SAMPLES;
        long chars = 0;
        for (int i = 0; i < items.size(); i += step) {
            chars += Json.write(items.get(i)).length();
        }
        return chars * step * Character.BYTES;
    }

    /** Adds a part of a message of the bridge, which is an object unless SockJS has wrapped it. */
    long addFrame(ByteBuf part) {
        if (weight == 0 && part.isReadable() && part.getByte(part.readerIndex()) != '{') {
            plain = false;
        }
        return add(part);
    }

    private long add(ByteBuf part) {
        part.forEachByte(this);
        weight += ofLength(part.readableBytes());
        return weight;
    }

    @Override
    public boolean process(byte next) {
        if (quoted) {
            quoted = escaped || next != '"';
            escaped = !escaped && next == '\\';
        } else if (next == '"') {
            quoted = plain;
        } else if (next == ',' || next == ':' || next == '{' || next == '[') {
            weight += PER_VALUE;
        } else if (next == '/' || next == 0) {
            plain = false;
        }
        return true;
    }
}
