package dev.croniq.plugin.language;

import org.pf4j.ExtensionPoint;

/** An extension that adds words to the Croniqfile: a {@link BlockChecker} or a notifier. */
public interface LanguageExtension extends ExtensionPoint {}
