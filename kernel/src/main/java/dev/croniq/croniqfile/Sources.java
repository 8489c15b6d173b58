package dev.croniq.croniqfile;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * The text of a Croniqfile and its imports, as JSON can hold it: enough to compile it again without those files. Its
 * placeholders are unresolved, and the password of {@code server { db }} is masked.
 *
 * @param files the Croniqfile first
 * @param watched absolute paths whose change calls for a reload: the files, those that placeholders read, and the
 *     folders that import patterns list
 */
public record Sources(List<File> files, List<String> watched) {
    public static final Sources NONE = new Sources(List.of(), List.of());

    /**
     * @param name what errors call it
     * @param path absolute
     * @param imports the paths of the files that each of its imports matched
     */
    public record File(String name, String path, String text, Map<String, List<String>> imports) {}

    public List<Path> paths() {
        return watched.stream().map(Path::of).toList();
    }

    /** The same for the same texts, wherever the files lie and whatever their line ends. */
    public String fingerprint() {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            files.forEach(file -> digest.update((file.text() + '\0').getBytes(StandardCharsets.UTF_8)));
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java has SHA-256", e);
        }
    }
}
