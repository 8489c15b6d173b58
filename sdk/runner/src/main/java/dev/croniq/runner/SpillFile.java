package dev.croniq.runner;

import dev.croniq.runner.transport.LogEvent;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A temporary file for batches of log lines, in blocks that are used again. It loses its name at once, so a runner that
 * is killed leaves nothing behind. It is no channel, since the interrupt that stops a handler would close that.
 */
final class SpillFile {
    private static final int BLOCK = 8 << 10;

    private final File name;
    private final RandomAccessFile file;
    private final BitSet used = new BitSet();

    SpillFile() throws IOException {
        name = Files.createTempFile("croniq-log-", null).toFile();
        file = new RandomAccessFile(name, "rw");
        var unused = name.delete();
    }

    /** Gives the blocks that hold the lines. */
    int[] write(List<LogEvent> lines) throws IOException {
        byte[] bytes = encode(lines);
        int[] blocks = new int[(bytes.length + BLOCK - 1) / BLOCK];
        for (int at = 0; at < blocks.length; at++) {
            blocks[at] = used.nextClearBit(at == 0 ? 0 : blocks[at - 1] + 1);
            file.seek((long) blocks[at] * BLOCK);
            file.write(bytes, at * BLOCK, Math.min(BLOCK, bytes.length - at * BLOCK));
        }
        Arrays.stream(blocks).forEach(used::set);
        return blocks;
    }

    List<LogEvent> read(int[] blocks) throws IOException {
        byte[] bytes = new byte[blocks.length * BLOCK];
        for (int at = 0; at < blocks.length; at++) {
            long start = (long) blocks[at] * BLOCK;
            file.seek(start);
            file.readFully(bytes, at * BLOCK, (int) Math.min(BLOCK, file.length() - start));
        }
        return decode(new DataInputStream(new ByteArrayInputStream(bytes)));
    }

    void free(int[] blocks) {
        Arrays.stream(blocks).forEach(used::clear);
    }

    void close() throws IOException {
        file.close();
        // Windows deletes no file that is open.
        var unused = name.delete();
    }

    private static byte[] encode(List<LogEvent> lines) throws IOException {
        var bytes = new ByteArrayOutputStream(BLOCK);
        var out = new DataOutputStream(bytes);
        out.writeInt(lines.size());
        for (LogEvent line : lines) {
            out.writeLong(line.seq());
            out.writeLong(line.writtenMillis());
            out.writeUTF(line.level());
            byte[] message = line.message().getBytes(StandardCharsets.UTF_8);
            out.writeInt(message.length);
            out.write(message);
            out.writeByte(line.fields().size());
            for (var field : line.fields().entrySet()) {
                out.writeUTF(field.getKey());
                out.writeUTF(field.getValue());
            }
        }
        return bytes.toByteArray();
    }

    private static List<LogEvent> decode(DataInputStream in) throws IOException {
        List<LogEvent> lines = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            long seq = in.readLong();
            long writtenMillis = in.readLong();
            String level = in.readUTF();
            String message = new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
            Map<String, String> fields = new LinkedHashMap<>();
            for (int count = in.readByte(); count > 0; count--) {
                fields.put(in.readUTF(), in.readUTF());
            }
            lines.add(new LogEvent(seq, level, message, fields, writtenMillis));
        }
        return lines;
    }
}
