package dev.croniq.plugin.language;

/** The extension point by which a plugin claims a top-level block of the Croniqfile, such as {@code smtp}. */
public interface BlockChecker extends LanguageExtension {
    /** The block's name, in lower case. */
    String block();

    /**
     * Checks one occurrence of the block, most easily with a {@link DirectiveTable}. It may also throw a
     * {@link DirectiveException}. It must have no other effect: the file may only be under validation.
     */
    void check(Directive block, Problems problems);
}
